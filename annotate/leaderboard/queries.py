"""A board as one person may see it."""

from collections.abc import Collection
from datetime import datetime

from django.utils import timezone

from annotate.agreement.withholding import WHY, Withheld
from annotate.judging import queries as judging
from annotate.leaderboard.boards import Board, BoardRun, Stored, measure_board
from annotate.leaderboard.choices import AbsentRun, Choice
from annotate.projects.access import Needs, require
from annotate.projects.models import Member
from annotate.refusals import Counting
from annotate.runs import reports
from annotate.runs.queries import contenders
from annotate.runs.withholding import gives_away

WITHHELD = f"Its scores are withheld. {WHY}"


class Leaderboard(Board):
    as_of: datetime
    stale: bool
    """Runs or labels have changed since, and a job is counting them."""
    absent: tuple[AbsentRun, ...]
    """The project's runs that are not on it."""


def ask(choice: Choice) -> reports.Dated:
    basis, runs = choice.basis, list(contenders(choice.basis.project, choice.split))
    inputs = reports.inputs(basis, runs, judging.version(runs))
    return reports.ask(basis.project, "leaderboard", inputs, against=basis.key, split=choice.split)


def seen_by(member: Member, choice: Choice, dated: reports.Dated) -> Leaderboard | None:
    """None until it has been counted once."""
    require(member, Needs.STAFF)
    if dated.content is None or dated.as_of is None:
        return None
    stored = Stored.model_validate_json(dated.content)
    if gives_away(member, stored.few):
        raise Withheld
    runs = stored.board.runs
    hidden = [run for run in runs if gives_away(member, stored.few_by_run[run.id])]
    names = {run.name for run in hidden}
    withheld = [AbsentRun(id=run.id, name=run.name, reason=WITHHELD) for run in hidden]
    listed = {run.id for run in runs}
    return Leaderboard(
        **dict(stored.board) | {"runs": [_without(names, r) for r in runs if r.name not in names]},
        as_of=dated.as_of,
        stale=dated.stale,
        absent=(*withheld, *(run for run in choice.absent() if run.id not in listed)),
    )


def fresh_for(member: Member, choice: Choice) -> Leaderboard:
    """For a download. It refuses while the board is behind."""
    dated = ask(choice)
    dated.fresh()
    if board := seen_by(member, choice, dated):
        return board
    raise Counting


def counted_now(choice: Choice) -> Leaderboard:
    """For the operator, from whom nothing is withheld."""
    board = measure_board(choice.basis, choice.split, lambda fraction: None).board
    return Leaderboard(
        **dict(board), as_of=timezone.now(), stale=False, absent=tuple(choice.absent())
    )


def _without(names: Collection[str], run: BoardRun) -> BoardRun:
    """The gap to a withheld run would give its score away."""
    gaps = {name: gap for name, gap in run.against_runs.items() if name not in names}
    return run.model_copy(update={"against_runs": gaps})
