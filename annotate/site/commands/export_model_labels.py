"""rashomon export-model-labels"""

from pathlib import Path

import click

from annotate.site.commands import delivering
from annotate.site.commands.progress import progress_bar
from annotate.site.commands.reporting import harmless, report_contents
from annotate.site.startup import start


@click.command("export-model-labels")
@click.argument("project")
@click.argument("run")
@click.option(
    "--output",
    required=True,
    type=click.Path(allow_dash=True, readable=False, path_type=Path),
    help="The file to write, or - for standard output.",
)
@click.option(
    "--format",
    type=click.Choice(["jsonl", "csv"]),
    help="By default csv for a file named .csv, and otherwise jsonl.",
)
def command(project: str, run: str, output: Path, format: str | None) -> None:
    """Write a run's labels for the logs that people have not reached.

    RUN is the run's name. Every line is marked model-labelled, and none is gold.
    """
    format = format or ("csv" if output.suffix.lower() == ".csv" else "jsonl")
    delivering.require_room(output, folder=False)
    start()
    from annotate.prelabeling import downloads, unreached
    from annotate.projects.queries import named_project
    from annotate.runs.queries import run_of
    from attribution.formats import clean_text

    found = run_of(named_project(project), clean_text(run))
    chosen = downloads.to_label(found)
    with progress_bar("Scoring") as watch:
        measured = unreached.measure(found, watch)
    with progress_bar("Exporting") as watch:
        written = downloads.write(found, chosen.logs, measured, format, watch)
    with written.file:
        delivering.deliver_file(written.file, output)
    downloads.record_download(found, None, written.logs, format)
    report_contents(written.logs, chosen.left_out, {})
    if measured.why_no_score:
        warning = f"warning: these labels come with no score. {harmless(measured.why_no_score)}"
        click.echo(warning, err=True)
