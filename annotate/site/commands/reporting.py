"""How commands tell people about their input."""

import re
from collections.abc import Iterable

import click

from attribution.formats import Problem

# Messages quote files, whose escape codes and direction marks could otherwise redraw the terminal.
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def harmless(text: str) -> str:
    """Spell control characters out, so that the text is one plain line on a terminal."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)


def report(problem: Problem) -> None:
    """Print an error or a warning to standard error."""
    click.echo(f"{problem.severity}: {harmless(str(problem))}", err=True)


def report_left_out_labels(annotations: dict[str, int]) -> None:
    for pseudonym, count in annotations.items():
        click.echo(f"Annotations left out by an admin: {count:,} (of {pseudonym}).", err=True)


def report_contents(
    logs: int,
    left_out: dict[str, int],
    left_out_annotators: dict[str, int],
    warnings: Iterable[str] = (),
) -> None:
    click.echo(f"Logs written: {logs:,}.", err=True)
    for reason, count in left_out.items():
        click.echo(f"Left out: {count:,} ({reason}).", err=True)
    report_left_out_labels(left_out_annotators)
    for warning in warnings:
        click.echo(f"warning: {harmless(warning)}", err=True)
