"""The pace as bars, in a box of one unit a day by 100."""

from dataclasses import dataclass

from annotate.oversight.pace import Pace, PaceDay

_HEIGHT = 100
_GAP = 0.12


@dataclass(frozen=True)
class Bar:
    day: PaceDay
    x: float
    y: float
    width: float
    height: float


@dataclass(frozen=True)
class Chart:
    bars: list[Bar]
    most: int
    total: int


def chart_of(pace: Pace) -> Chart:
    counts = [day.submissions for day in pace.recent]
    most = max(counts)
    bars = []
    for place, day in enumerate(pace.recent):
        height = _HEIGHT * day.submissions / (most or 1)
        bars.append(Bar(day, place + _GAP, _HEIGHT - height, 1 - 2 * _GAP, height))
    return Chart(bars, most, sum(counts))
