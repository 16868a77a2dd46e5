"""A run's headline scores, for its own page."""

from urllib.parse import urlencode

from django import template

from annotate.leaderboard import columns, display, queries
from annotate.leaderboard.choices import choose
from annotate.leaderboard.standings import Standings
from annotate.refusals import Refusal
from annotate.runs.models import Run

register = template.Library()


@register.inclusion_tag("leaderboard/run_scores.html", takes_context=True)
def run_scores(context: template.RequestContext, run: Run) -> dict[str, object]:
    """From the board of its own basis and split, so that the two never disagree."""
    if not run.contends:
        return {}
    member = context["request"].member
    found: dict[str, object] = {
        "run": run,
        "project": member.project,
        "here": urlencode({"against": run.against, "split": run.split}),
    }
    try:
        choice = choose(member.project, run.against, run.split)
        dated = queries.ask(choice)
        board = queries.seen_by(member, choice, dated)
    except Refusal as refusal:
        return found | {"withheld": refusal.message}
    found |= {"dated": dated, "board": board}
    if board is None or not board.logs:
        return found
    standings = Standings(board, columns.term_named(None))
    for row in standings.runs:
        if row.run and row.run.id == run.pk:
            parity = display.parity_line(row, row.run, standings.tested)
            return found | {"standings": standings, "row": row, "parity": parity}
    return found | {"withheld": next((a.reason for a in board.absent if a.id == run.pk), "")}
