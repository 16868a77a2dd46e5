"""rashomon plant"""

import click

from attribution import planted
from attribution.formats import dump_line


@click.command("plant")
@click.option(
    "--seed",
    type=click.IntRange(0, 2**64),
    default=0,
    show_default=True,
    metavar="N",
    help="The same seed gives the same logs.",
)
@click.option(
    "--each",
    type=click.IntRange(1, 1000),
    default=1,
    show_default=True,
    metavar="N",
    help="Logs for each of the four faults.",
)
def command(seed: int, each: int) -> None:
    """Print synthetic logs whose root causes are known.

    A scripted team is run with one planted fault a log, which is the log's reference. Give the
    file to `rashomon attribute` and `rashomon score` to check a method.
    """
    for log in planted.logs(seed, each):
        click.echo(dump_line(log), nl=False)
