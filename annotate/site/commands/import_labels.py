"""rashomon import-labels"""

from pathlib import Path

import click

from annotate.site.commands.arguments import paths_argument
from annotate.site.commands.importing import Inputs
from annotate.site.startup import start


@click.command("import-labels")
@click.argument("project")
@paths_argument
@click.option("--replace", is_flag=True, help="Replace stored annotations that differ.")
def command(project: str, paths: tuple[Path, ...], replace: bool) -> None:
    """Import annotations from label sheets (CSV, TSV or xlsx).

    Each sheet is stored whole or not at all.
    """
    inputs = Inputs(paths)
    start()
    from annotate.logs.models import ImportKind
    from annotate.projects.queries import named_project

    inputs.import_into(named_project(project), ImportKind.LABELS, replace=replace)
