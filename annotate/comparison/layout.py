"""A compared log, arranged down the page."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from django.utils.safestring import SafeString

from annotate.gold.heat import heat
from annotate.logs import reading, step_html
from annotate.runs.models import Run
from attribution.comparison import LogComparison
from attribution.comparison.one_log import MarkedStep, RunOnLog
from attribution.logs import Log
from attribution.pooling import PooledStep

_SHORTEST_FOLD = 3
_SPEAKERS_NAMED = 4
_NARROWER = 3  # than the reader's column, for which `reading` counts lines


@dataclass(frozen=True)
class Cell:
    run: Run
    view: RunOnLog
    outcome: str | None
    named: PooledStep | None


@dataclass(frozen=True)
class Remarked:
    """A step that the people or a run named."""

    number: int
    speaker: str
    html: SafeString
    marked: MarkedStep | None
    heat: int
    cells: list[Cell]


@dataclass(frozen=True)
class Stretch:
    """Steps that nobody named."""

    first: int
    last: int
    speakers: list[str]
    html: SafeString

    @property
    def length(self) -> int:
        return self.last - self.first + 1

    @property
    def folds(self) -> bool:
        return self.length >= _SHORTEST_FOLD


def rows(log: Log, found: LogComparison, runs: Sequence[Run]) -> list[Remarked | Stretch]:
    people = found.people
    marked = {each.step: each for each in people.steps} if people else {}
    named = [{each.step: each for each in view.steps} for view in found.runs]
    remarked = set(marked).union(*named)
    shown = [replace(each, lines=each.lines * _NARROWER) for each in reading.shown_steps(log)]

    def row(step: reading.ShownStep) -> Remarked:
        mark = marked.get(step.number)
        votes, readers = mark and mark.votes, people and people.annotators
        cells = [
            Cell(run, view, view.outcome(step.number), steps.get(step.number))
            for run, view, steps in zip(runs, found.runs, named, strict=True)
        ]
        html = step.html or (None if step.cut else reading.formatted(step.step))
        return Remarked(
            number=step.number,
            speaker=step.step.agent,
            html=step_html.steps([replace(step, html=html)]),
            marked=mark,
            heat=heat(votes / readers) if votes and readers else 0,
            cells=cells,
        )

    arranged: list[Remarked | Stretch] = []
    for is_remarked, alike in groupby(shown, key=lambda step: step.number in remarked):
        steps = list(alike)
        arranged += map(row, steps) if is_remarked else [_stretch(steps)]
    return arranged


def _stretch(steps: Sequence[reading.ShownStep]) -> Stretch:
    speakers = list(dict.fromkeys(each.step.agent for each in steps))
    named = speakers[:_SPEAKERS_NAMED] + ["…"] * (len(speakers) > _SPEAKERS_NAMED)
    return Stretch(steps[0].number, steps[-1].number, named, step_html.steps(steps))
