"""The measures that a board can show, in groups of a few, and each row's number for them."""

from dataclasses import dataclass

from annotate.judging.queries import Opinion
from annotate.leaderboard.boards import BoardRun
from annotate.refusals import Invalid
from attribution.counting import counted
from attribution.scoring import HumanScore, Score, glossary, measures
from attribution.scoring.cost import COSTS
from attribution.scoring.glossary import BRIER, CATEGORY_ACCURACY, ECE, Term
from attribution.scoring.judge import Aspect
from attribution.values import Statistic

DEFAULT = measures.STEP_ACCURACY
JUDGE = "Explanations (a model’s opinion)"

_JUDGED: dict[Aspect, tuple[str, str]] = {
    "overall": ("Judged overall", "its whole explanation of a step"),
    "reason": ("Judged reason", "its reason for a step"),
    "ideal_action": ("Judged ideal action", "its ideal action for a step"),
}
_ASPECTS = {f"judged_{aspect}": aspect for aspect in _JUDGED}
TERMS = glossary.TERMS | {
    f"judged_{aspect}": Term(
        f"judged_{aspect}", name, f"A model’s opinion, from 1 to 10, of {what}.", ".1f"
    )
    for aspect, (name, what) in _JUDGED.items()
}
_GROUPS = {
    "Headline": (DEFAULT, measures.AGENT_ACCURACY, measures.NDCG, measures.VOTE_NDCG),
    "Near misses": tuple(measures.STEP_ACCURACY_WITHIN.values()),
    "Marked steps": (measures.PRECISION, measures.RECALL, CATEGORY_ACCURACY),
    "Calibration": (BRIER, ECE),
    "Cost": COSTS,
    JUDGE: tuple(_ASPECTS),
}
GROUPS = {name: [TERMS[key] for key in keys] for name, keys in _GROUPS.items()}


@dataclass(frozen=True)
class Cell:
    term: Term
    statistic: Statistic
    logs: int
    rests_on: str = ""
    """In words, where that is not simply the row's logs."""
    applies: bool = True

    @property
    def value(self) -> str:
        value = self.statistic.value
        return "–" if value is None else self.term.write(value)

    @property
    def interval(self) -> str:
        return "" if self.statistic.value is None else self.term.interval(self.statistic)


def term_named(key: str | None) -> Term:
    if term := TERMS.get(key or DEFAULT):
        return term
    raise Invalid("by", f"A board is ranked by one of: {', '.join(TERMS)}.")


def group_of(term: Term) -> str:
    return next(name for name, terms in GROUPS.items() if term in terms)


def cell(row: Score, term: Term) -> Cell:
    key = term.key
    if key in row.metrics:
        return Cell(term, row.metrics[key], row.logs)
    if key == CATEGORY_ACCURACY and isinstance(row, BoardRun | HumanScore):
        found = row.categories
        return _of_steps(term, found.accuracy, found.steps, found.logs)
    if not isinstance(row, BoardRun):
        return Cell(term, Statistic.undefined("only runs have this measure"), 0, applies=False)
    if key in (BRIER, ECE):
        sure = row.calibration
        return _of_steps(term, getattr(sure, key), sure.steps, sure.logs)
    if key in COSTS:
        logs = row.cost.logs[key]
        return Cell(term, getattr(row.cost, key), logs, counted(logs, "log") if logs else "")
    return _judged(term, row.opinion)


def _judged(term: Term, opinion: Opinion | None) -> Cell:
    if opinion is None:
        return Cell(term, Statistic.undefined("it has not been judged"), 0)
    aspect = _ASPECTS[term.key]
    extent = opinion.rests_on[aspect]
    return _of_steps(term, getattr(opinion, aspect), extent.steps, extent.logs)


def _of_steps(term: Term, statistic: Statistic, steps: int, logs: int) -> Cell:
    words = f"{counted(steps, 'step')} of {counted(logs, 'log')}" if steps else ""
    return Cell(term, statistic, logs, words)
