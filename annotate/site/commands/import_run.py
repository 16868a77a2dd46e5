"""rashomon import-run"""

import sys
from pathlib import Path
from typing import Any

import click

from annotate.site.commands.arguments import paths_argument
from annotate.site.commands.importing import Inputs
from annotate.site.commands.progress import progress_bar
from annotate.site.commands.reporting import harmless, report
from annotate.site.startup import start
from attribution.counting import counted
from attribution.formats.problems import warning

_NAMED = 5


@click.command("import-run")
@click.argument("project")
@paths_argument
@click.option("--name", default="", help="By default, the name of its file or folder.")
@click.option("--split", default="", help="The split that it covers. Settles names like 7.json.")
@click.option("--against", default="", help="live, live:N, references or release:NAME.")
@click.option("--model", default="", help="For the record, like the next four.")
@click.option("--method", default="")
@click.option("--prompt-version", default="")
@click.option("--settings", default="", metavar="JSON")
@click.option(
    "--saw-expected-answer/--no-expected-answer", "saw_expected_answer", default=None, type=bool
)
def command(project: str, paths: tuple[Path, ...], **described: Any) -> None:
    """Import one run: our predictions, Who&When's text, or MP-Bench's results or entry.

    It is stored whole or not at all.
    """
    inputs = Inputs(paths)
    if inputs.errors:
        sys.exit(1)
    start()
    from annotate.jobs.inline import own_jobs
    from annotate.projects.queries import named_project
    from annotate.runs import bases, bringing, intake, services

    with progress_bar("Importing") as watch, own_jobs(watch):
        run = bringing.bring(named_project(project), inputs.files, by=None, **described)
    run.refresh_from_db()
    check = intake.check_of(run, None)
    assert check, "own_jobs returns only when the job is done"
    for problem in check.problems:
        report(problem)
    if check.unlisted_problems:
        click.echo(f"… and {check.unlisted_problems:,} more problems.", err=True)
    if not run.scored:
        services.delete(run, None)
        raise click.ClickException(f"Nothing was stored. {harmless(run.trouble)}")
    for what, cases in check.gaps():
        if cases.count:
            named = ", ".join([*cases.first[:_NAMED], *["…"] * (cases.count > _NAMED)])
            report(warning(run.name, f"{what.lower()}: {cases.count:,} ({named})"))
    if check.mismatched:
        report(warning(run.name, "most of its logs are unknown; check --split"))
    covered = f"{check.predicted:,} of {counted(check.logs, 'log')}"
    against = bases.named(run.project, run.against).label
    click.echo(harmless(f"{run.name}: a possible step in {covered}; scored against {against}."))
