"""rashomon export"""

from collections.abc import Callable
from pathlib import Path
from typing import IO, TYPE_CHECKING

import click

from annotate.site.commands import delivering
from annotate.site.commands.arguments import min_annotators_option
from annotate.site.commands.progress import progress_bar
from annotate.site.commands.reporting import report_contents
from annotate.site.startup import start
from attribution.datasets import FORMATS

if TYPE_CHECKING:
    from annotate.projects.models import Project

Deliver = Callable[[IO[bytes]], None]


@click.command("export")
@click.argument("project")
@click.option(
    "--output",
    required=True,
    type=click.Path(allow_dash=True, readable=False, path_type=Path),
    help="The file to write, or - for standard output. For a format that is a folder, a new "
    "folder or a .zip.",
)
@click.option("--format", type=click.Choice(list(FORMATS)), default="jsonl", show_default=True)
@click.option("--release", help="Write this release instead of the live gold.")
@min_annotators_option
def command(
    project: str, output: Path, format: str, release: str | None, min_annotators: int | None
) -> None:
    """Write a project's gold labels."""
    if release is not None and min_annotators:
        raise click.UsageError("A release never changes, so it takes no --min-annotators.")
    suffix = FORMATS[format].suffix
    folder = not suffix and delivering.wants_folder(output)
    delivering.require_room(output, folder=folder)
    start()
    from annotate.projects.queries import named_project

    def deliver(stream: IO[bytes]) -> None:
        (delivering.deliver_folder if folder else delivering.deliver_file)(stream, output)

    if release is None:
        _live(named_project(project), format, min_annotators, deliver)
    else:
        _frozen(named_project(project), format, release, deliver)
    others = {".tsv", ".xlsx", *(each.suffix for each in FORMATS.values())} - {suffix, ""}
    if output.suffix.lower() in others:
        click.echo(f"warning: {output} holds {format}, whatever its name. See --format.", err=True)


def _live(project: "Project", format: str, min_annotators: int | None, deliver: Deliver) -> None:
    from annotate.gold.selection import exportable
    from annotate.releases import exports

    least = min_annotators or project.annotators_per_log
    logs = exportable(project, least)
    with (
        progress_bar("Exporting") as watch,
        exports.live_gold(project, logs, least, format, watch) as (written, exported),
        written.as_file().open("rb") as stream,
    ):
        deliver(stream)
    exports.record_download(project, None, exported.logs, format)
    report_contents(**dict(exported))


def _frozen(project: "Project", format: str, name: str, deliver: Deliver) -> None:
    from annotate.jobs.inline import own_jobs
    from annotate.releases import files, queries, sharing

    release = queries.release_named(project, name)
    if format in files.missing_formats(release):
        with own_jobs():
            sharing.ask_for_missing(release)
    file = files.file_of(release, format)
    with files.open_file(file) as stream:
        deliver(stream)
    sharing.record_download(file, None)
    study = queries.facts_of(release).about.study
    left_out = study.left_out | file.written["left_out"]
    report_contents(file.written["logs"], left_out, study.left_out_annotators)
