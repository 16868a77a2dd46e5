"""rashomon convert"""

import sys
from collections.abc import Iterator
from pathlib import Path

import click

from annotate.site.commands.arguments import log_format_option, paths_argument
from annotate.site.commands.reporting import report
from attribution.formats import (
    InputFile,
    Limits,
    Problem,
    dump_line,
    list_files,
    read_logs,
    without_duplicates,
)
from attribution.logs import Log


@click.command("convert")
@paths_argument
@log_format_option
def command(paths: tuple[Path, ...], log_format: str | None) -> None:
    """Print logs in Rashomon's format, one a line.

    Each PATH is a file, a folder, or a zip, tar or gzip archive.
    """
    try:
        limits = Limits.from_environment()
    except ValueError as failure:
        raise click.ClickException(str(failure)) from None
    refused = False
    for item in logs_in(paths, log_format, limits):
        if isinstance(item, Problem):
            report(item)
            refused = refused or item.severity == "error"
        else:
            click.echo(dump_line(item), nl=False)
    if refused:
        sys.exit(1)


def logs_in(
    paths: tuple[Path, ...], log_format: str | None, limits: Limits
) -> Iterator[Log | Problem]:
    listed = list(list_files(paths))
    files = [item for item in listed if isinstance(item, InputFile)]
    problems = [item for item in listed if isinstance(item, Problem)]
    yield from problems
    if files or not any(problem.severity == "error" for problem in problems):
        yield from without_duplicates(read_logs(files, format=log_format, limits=limits))
