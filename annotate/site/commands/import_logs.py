"""rashomon import"""

from pathlib import Path

import click

from annotate.site.commands.arguments import (
    log_format_option,
    mask_option,
    only_failed_option,
    paths_argument,
)
from annotate.site.commands.importing import Inputs
from annotate.site.startup import start


@click.command("import")
@click.argument("project")
@paths_argument
@log_format_option
@only_failed_option
@mask_option
def command(project: str, paths: tuple[Path, ...], log_format: str | None, **choices: bool) -> None:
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
    inputs.import_into(
        find_or_create_project(project), ImportKind.LOGS, format=log_format or "", **choices
    )
