"""Every speed target beside its floor: `make bench`, or `python -m benchmarks.bench`.

A part is a module of this folder with `measure(choices: Choices) -> Iterator[Row]`.
"""

import importlib
import multiprocessing
import sys
import tempfile
from pathlib import Path

import click

from benchmarks.rows import Choices

PARTS = ("bulk", "saving", "workspace", "scale", "crowd", "workers")
_MISSED = 3  # a part's exit status, apart from Python's own for an error


def _run(part: str, choices: Choices) -> None:
    held = True
    for row in importlib.import_module(f"benchmarks.{part}").measure(choices):
        click.echo(row)
        held &= row.held
    sys.exit(0 if held else _MISSED)


def _run_apart(part: str, data: Path | None, quick: bool) -> int | None:
    """In a process of its own, since Django can be set up only once."""
    with tempfile.TemporaryDirectory(prefix=f"rashomon-{part}-") as scratch:
        process = multiprocessing.get_context("spawn").Process(
            target=_run, args=(part, Choices(data, quick, Path(scratch)))
        )
        process.start()
        process.join()
    return process.exitcode


@click.command()
@click.option("--only", multiple=True, type=click.Choice(PARTS), help="Run this part alone.")
@click.option(
    "--data",
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
    help="The Who&When folder, which holds Algorithm-Generated and Hand-Crafted.",
)
@click.option("--quick", is_flag=True, help="Tiny sizes, to see that the benchmark runs.")
def main(only: tuple[str, ...], data: Path | None, quick: bool) -> None:
    """Measure each target. Fails if a part breaks or, without --quick, a target is missed."""
    if data is None:
        click.echo("Without --data, the logs are made up in the shape of Who&When.")
    if quick:
        click.echo("With --quick, the sizes are too small for the ratios to mean anything.")
    endings = {}
    for part in only or PARTS:
        click.echo(f"\n== {part}")
        endings[part] = _run_apart(part, data, quick)
    if broken := [part for part, status in endings.items() if status not in (0, _MISSED)]:
        raise click.ClickException(f"These parts did not finish: {', '.join(broken)}.")
    if not quick and (missed := [part for part, status in endings.items() if status]):
        raise click.ClickException(f"A target was missed in: {', '.join(missed)}.")


if __name__ == "__main__":
    main()
