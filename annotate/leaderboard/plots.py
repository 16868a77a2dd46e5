"""Score against samples and against tokens. Across is in percent, so text never shrinks."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from annotate.leaderboard.boards import BoardRun
from annotate.leaderboard.columns import Cell
from annotate.leaderboard.standings import Row, Standings
from attribution.scoring.curve import AtSize
from attribution.scoring.glossary import Term

HEIGHT = 200
_SHAPES = (
    "M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
    "M-4-4h8v8h-8z",
    "M0-5l5 9h-10z",
    "M0-5l5 5-5 5-5-5z",
)
MOST_DRAWN = 2 * len(_SHAPES)
_WIDE_RANGE = 30


@dataclass(frozen=True)
class Reading:
    """One run at one number of samples: a point in each plot, and a line of their table."""

    row: Row
    size: AtSize
    score: Cell

    @property
    def tokens(self) -> float | None:
        return self.size.tokens.value


@dataclass(frozen=True)
class Point:
    x: str
    y: int
    low: int
    high: int
    reading: Reading


@dataclass(frozen=True)
class Series:
    row: Row
    look: int
    points: Sequence[Point]

    @property
    def shape(self) -> str:
        return _SHAPES[self.look % len(_SHAPES)]

    @property
    def segments(self) -> list[tuple[Point, Point]]:
        return list(pairwise(self.points))


@dataclass(frozen=True)
class Plot:
    across: str
    x_ticks: Sequence[tuple[str, str]]
    y_ticks: Sequence[tuple[int, str]]
    baseline: int | None
    series: Sequence[Series]
    undrawn: int
    """Runs of the board that are not in it."""


def readings(standings: Standings) -> list[Reading]:
    term = standings.tested
    return [
        Reading(row, size, Cell(term, size.metrics[term.key], row.score.logs))
        for row in standings.runs
        if row.run and row.run.coverage.samples
        for size in _sizes(row.run)
    ]


def by_samples(standings: Standings) -> Plot | None:
    found = [each for each in readings(standings) if each.row.run and each.row.run.by_samples]
    sizes = sorted({reading.size.samples for reading in found})
    if not sizes:
        return None
    scale = math.log if sizes[-1] > 10 else float
    ticks = sizes[:: math.ceil(len(sizes) / 8)]
    placed = [(reading, float(reading.size.samples)) for reading in found]
    axis = _Axis(1, sizes[-1], scale, [(size, str(size)) for size in ticks])
    return _plot(standings, "Samples a log", placed, axis, dodge=0.9)


def by_tokens(standings: Standings) -> Plot | None:
    placed = [(each, each.tokens) for each in readings(standings) if each.tokens is not None]
    if not placed:
        return None
    least, most = min(x for _, x in placed), max(x for _, x in placed)
    wide = least >= 1 and most / least > _WIDE_RANGE
    if wide:
        powers = range(math.floor(math.log10(least)), math.ceil(math.log10(most)) + 1)
        ticks = [10.0**power for power in powers]
    else:
        ticks = _round_numbers(max(most, 4))
    axis = _Axis(ticks[0], ticks[-1], math.log if wide else float, [(x, _short(x)) for x in ticks])
    return _plot(standings, "Tokens a log" + (" (log scale)" if wide else ""), placed, axis)


@dataclass(frozen=True)
class _Axis:
    start: float
    end: float
    scale: Callable[[float], float]
    ticks: Sequence[tuple[float, str]]

    def place(self, value: float, shift: float = 0) -> str:
        start, end = self.scale(self.start), self.scale(self.end)
        return f"{4 + 92 * (self.scale(value) - start) / (end - start) + shift:.2f}%"


def _plot(
    standings: Standings,
    across: str,
    placed: Sequence[tuple[Reading, float]],
    axis: _Axis,
    dodge: float = 0,
) -> Plot:
    """`dodge` moves the series apart a little, where their intervals would hide each other."""
    term, best = standings.tested, standings.best_baseline
    bar = best.metrics[term.key].value if best else None
    highs = [each.score.statistic.high or each.score.statistic.value or 0 for each, _ in placed]
    ticks = _round_numbers(max(*highs, bar or 0, 0.04))

    def height(value: float | None) -> int:
        return round(HEIGHT * (1 - (value or 0) / ticks[-1]))

    def point(reading: Reading, x: float, shift: float) -> Point:
        found = reading.score.statistic
        low, high = (found.value if end is None else end for end in (found.low, found.high))
        return Point(axis.place(x, shift), height(found.value), height(low), height(high), reading)

    rows = [row for row in standings.runs if any(each.row is row for each, _ in placed)]
    # A run keeps its look from one plot to the other, unless there are too many for that.
    looks = standings.runs if len(standings.runs) <= MOST_DRAWN else rows
    rows = rows[:MOST_DRAWN]
    series = []
    for place, row in enumerate(rows):
        shift = dodge * (place - (len(rows) - 1) / 2)
        points = [point(each, x, shift) for each, x in placed if each.row is row]
        series.append(Series(row, looks.index(row), points))
    return Plot(
        across=across,
        x_ticks=[(axis.place(x), label) for x, label in axis.ticks],
        y_ticks=[(height(y), _label(term, y)) for y in ticks],
        baseline=None if bar is None else height(bar),
        series=series,
        undrawn=len(standings.runs) - len(rows),
    )


def _sizes(run: BoardRun) -> Sequence[AtSize]:
    short = run.coverage.missing_logs
    alone = AtSize(samples=1, short_logs=short, metrics=run.metrics, tokens=run.cost.tokens)
    return run.by_samples or [alone]


def _round_numbers(most: float) -> list[float]:
    power = 10 ** math.floor(math.log10(most / 5))
    step = next(power * n for n in (1, 2, 5, 10) if power * n >= most / 5 - 1e-12)
    return [step * n for n in range(math.ceil(most / step - 1e-9) + 1)]


def _label(term: Term, value: float) -> str:
    return f"{value:.0%}" if term.unit else f"{value:.2f}"


def _short(tokens: float) -> str:
    for size, suffix in ((1e6, "M"), (1e3, "k")):
        if tokens >= size:
            return f"{tokens / size:g}{suffix}"
    return f"{tokens:g}"
