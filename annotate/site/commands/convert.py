"""rashomon convert"""

import sys
from collections.abc import Iterator
from pathlib import Path

import click

from annotate.site.commands.arguments import (
    log_format_option,
    mask_option,
    only_failed_option,
    paths_argument,
)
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
from attribution.formats.sifting import Sieve
from attribution.logs import Log


@click.command("convert")
@paths_argument
@log_format_option
@only_failed_option
@mask_option
def command(paths: tuple[Path, ...], log_format: str | None, **choices: bool) -> None:
    """Print logs in Rashomon's format, one a line.

    Each PATH is a file, a folder, or a zip, tar or gzip archive.
    """
    try:
        limits = Limits.from_environment()
    except ValueError as failure:
        raise click.ClickException(str(failure)) from None
    refused, sieve = False, Sieve(choices["only_failed"], choices["mask_credentials"])
    for item in logs_in(paths, log_format, limits, sieve):
        if isinstance(item, Problem):
            report(item)
            refused = refused or item.severity == "error"
        else:
            click.echo(dump_line(item), nl=False)
    if refused:
        sys.exit(1)


def logs_in(
    paths: tuple[Path, ...], log_format: str | None, limits: Limits, sieve: Sieve
) -> Iterator[Log | Problem]:
    listed = list(list_files(paths))
    files = [item for item in listed if isinstance(item, InputFile)]
    problems = [item for item in listed if isinstance(item, Problem)]
    yield from problems
    if files or not any(problem.severity == "error" for problem in problems):
        yield from without_duplicates(
            sieve.sift(read_logs(files, format=log_format, limits=limits))
        )
    for note in (*sieve.notes(), *sieve.offers()):
        click.echo(note, err=True)
