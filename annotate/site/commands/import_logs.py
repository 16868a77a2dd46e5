"""rashomon import"""

from pathlib import Path

import click

from annotate.site.commands.importing import Inputs, paths_argument
from annotate.site.startup import start
from attribution.formats import LOG_FORMATS


@click.command("import")
@click.argument("project")
@paths_argument
@click.option(
    "--format",
    type=click.Choice(list(LOG_FORMATS)),
    help="Read the files as this format, instead of recognising it.",
)
def command(project: str, paths: tuple[Path, ...], format: str | None) -> None:
    """Import logs, creating the project if need be.

    Each PATH is a file, a folder, or a zip, tar or gzip archive.
    """
    inputs = Inputs(paths)
    start()
    from annotate.logs.models import ImportKind
    from annotate.projects.queries import find_project
    from annotate.projects.services import find_or_create_project

    if find_project(project) is None:
        click.echo(f"Creating the project {project!r}.", err=True)
    inputs.import_into(find_or_create_project(project), ImportKind.LOGS, format=format or "")
