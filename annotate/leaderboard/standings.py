"""A board's rows in ranked order, for pages and downloads alike."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from annotate.judging.queries import Opinion
from annotate.leaderboard import columns
from annotate.leaderboard.boards import BoardRun
from annotate.leaderboard.columns import Cell
from annotate.leaderboard.queries import Leaderboard
from annotate.leaderboard.verdicts import Difference
from attribution.counting import counted
from attribution.scoring import Score
from attribution.scoring.glossary import Term
from attribution.scoring.measures import METRICS

PEOPLE = "People, each against the others"
_FEW_LOGS = 20
_KINDS_SHOWN = 4


@dataclass(frozen=True)
class Row:
    kind: Literal["run", "baseline", "people"]
    score: Score
    cells: Sequence[Cell]
    rank: int | None = None
    to_baseline: Difference | None = None

    @property
    def name(self) -> str:
        return PEOPLE if self.kind == "people" else self.score.name

    @property
    def run(self) -> BoardRun | None:
        return self.score if isinstance(self.score, BoardRun) else None

    @property
    def marks(self) -> list[str]:
        return list(self.run.marks) if self.run else []

    @property
    def shortfalls(self) -> list[str]:
        return list(_shortfalls(self.run)) if self.run else []

    @property
    def judged(self) -> str:
        return _judged(self.run.opinion) if self.run and self.run.opinion else ""


class Standings:
    def __init__(self, board: Leaderboard, term: Term) -> None:
        self.board, self.term = board, term
        self.group = columns.group_of(term)
        self.terms = columns.GROUPS[self.group]
        self.paired = term.key in METRICS
        self.tested = term if self.paired else columns.TERMS[columns.DEFAULT]
        """The measure of the gaps and the plots, which need a score on every log."""

    @cached_property
    def best_baseline(self) -> Score | None:
        return next(iter(_ranked(self.board.baselines, self.tested)), None)

    @cached_property
    def runs(self) -> list[Row]:
        runs = _ranked(self.board.runs, self.term)
        values = [_merit(run, self.term) for run in runs]
        return [
            Row(
                "run",
                run,
                self._cells(run),
                None if value is None else values.index(value) + 1,
                self._to_baseline(run),
            )
            for run, value in zip(runs, values, strict=True)
        ]

    @property
    def baselines(self) -> list[Row]:
        ranked = _ranked(self.board.baselines, self.term)
        return [Row("baseline", score, self._cells(score)) for score in ranked]

    @property
    def people(self) -> list[Row]:
        human = self.board.human
        return [Row("people", human, self._cells(human))] if human else []

    @property
    def rows(self) -> list[Row]:
        return [*self.runs, *self.baselines, *self.people]

    @property
    def too_few(self) -> bool:
        return 0 < self.board.logs < _FEW_LOGS

    def _cells(self, score: Score) -> list[Cell]:
        return [columns.cell(score, term) for term in self.terms]

    def _to_baseline(self, run: Score) -> Difference | None:
        if self.best_baseline is None or not isinstance(run, BoardRun):
            return None
        gaps = run.against_baselines[self.best_baseline.name]
        return Difference(self.tested, gaps[self.tested.key])


def _ranked(scores: Sequence[Score], term: Term) -> list[Score]:
    """The best first, and the undefined last."""

    def place(score: Score) -> tuple[bool, float]:
        merit = _merit(score, term)
        return merit is None, -(merit or 0)

    return sorted(scores, key=place)


def _merit(score: Score, term: Term) -> float | None:
    value = columns.cell(score, term).statistic.value
    return None if value is None else round(-value if term.lower_is_better else value, 12)


def _shortfalls(run: BoardRun) -> Iterator[str]:
    coverage = run.coverage
    for count, noun, what in (
        (coverage.missing_logs, "log", "with no prediction"),
        (coverage.failed_logs, "log", "where every sample failed"),
        (coverage.unusable_logs, "log", "with no usable step"),
        (coverage.impossible_steps, "step", "outside the log"),
    ):
        if count:
            yield f"{counted(count, noun)} {what}"
    if failed := coverage.failed_samples:
        commonest = Counter(failed).most_common(_KINDS_SHOWN)
        if others := sum(failed.values()) - sum(count for _, count in commonest):
            commonest.append(("of other kinds", others))
        kinds = ", ".join(f"{count:,} {kind}" for kind, count in commonest)
        yield f"{sum(failed.values()):,} of {counted(coverage.samples, 'sample')} failed ({kinds})"


def _judged(opinion: Opinion) -> str:
    rest = {
        "with no usable verdict": opinion.missing,
        "changed since": opinion.changed,
        "not judged yet": opinion.waiting,
        "with no texts to compare": opinion.not_applicable,
    }
    return "; ".join(
        [
            f"judged by {opinion.judge}" + (", its own model" if opinion.own_model else ""),
            f"{opinion.scored:,} of {counted(opinion.steps, 'step')} scored",
            *(f"{count:,} {what}" for what, count in rest.items() if count),
        ]
    )
