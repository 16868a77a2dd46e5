"""rashomon leaderboard"""

import click

from annotate.site.commands.score_tables import print_sheet
from annotate.site.startup import start
from attribution.formats import clean_text


@click.command("leaderboard")
@click.argument("project")
@click.option(
    "--against",
    type=clean_text,
    metavar="KEY",
    help="live, live:N, references or release:NAME. By default, that of most runs.",
)
@click.option(
    "--split",
    type=clean_text,
    metavar="NAME",
    help='"" is all logs. By default, that of most runs.',
)
@click.option("--by", metavar="MEASURE", help="Rank by this. By default, step_accuracy.")
@click.option(
    "--format",
    type=click.Choice(["table", "csv", "markdown", "latex", "json"]),
    default="table",
    show_default=True,
)
def command(
    project: str, against: str | None, split: str | None, by: str | None, format: str
) -> None:
    """Rank a project's runs beside the baselines and the people, counted afresh."""
    start()
    from annotate.leaderboard import columns, downloads, queries, sheets
    from annotate.leaderboard.choices import choose
    from annotate.leaderboard.standings import Standings
    from annotate.projects.queries import named_project

    term = columns.term_named(by)
    board = queries.counted_now(choose(named_project(project), against, split))
    if not board.logs:
        click.echo("warning: no log has a gold step. Try another --against or --split.", err=True)
    standings = Standings(board, term)
    if format == "json":
        click.echo(board.model_dump_json(indent=2).encode())
    elif format == "table":
        sheet = sheets.sheet(standings)
        print_sheet(sheet.caption, sheet.header, sheet.sections, sheet.notes)
    else:
        click.echo(downloads.FORMATS[format].write(standings), nl=False)
