"""What a picture shows, apart from how it is drawn."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from attribution.counting import counted
from attribution.values import Statistic

_TICKS = 5


@dataclass(frozen=True)
class Measure:
    name: str
    share: bool = True
    drawn: bool = True

    def write(self, value: float) -> str:
        return f"{value:.1%}" if self.share else f"{value:.2f}"


@dataclass(frozen=True)
class Number:
    measure: Measure
    statistic: Statistic
    quoted: bool = False
    """It is someone else's figure, printed without an interval."""

    @property
    def value(self) -> str:
        value = self.statistic.value
        return "undefined" if value is None else self.measure.write(value)

    @property
    def interval(self) -> str:
        low, high = self.statistic.low, self.statistic.high
        if self.quoted:
            return "as published"
        if low is None or high is None:
            return self.statistic.reason or "no interval"
        if math.isclose(low, high, abs_tol=1e-12):
            return "no spread"
        return f"{self.measure.write(low)} to {self.measure.write(high)}"


@dataclass(frozen=True)
class Row:
    label: str
    counts: dict[str, int]
    """By the singular of what they count."""
    numbers: tuple[Number, ...]

    @property
    def bars(self) -> list[Number]:
        return [number for number in self.numbers if number.measure.drawn]

    @property
    def asides(self) -> list[Number]:
        return [number for number in self.numbers if not number.measure.drawn]

    @property
    def tally(self) -> str:
        return ", ".join(counted(number, noun) for noun, number in self.counts.items())


@dataclass(frozen=True)
class Chart:
    name: str
    title: str
    reading: str
    basis: str
    """What it rests on. Where it has no rows, why not."""
    heading: str
    rows: tuple[Row, ...]
    folded: tuple[Row, ...] = ()
    """Rows that only the CSV has."""

    @property
    def series(self) -> list[Measure]:
        return list(dict.fromkeys(bar.measure for bar in self._bars()))

    @property
    def ticks(self) -> list[float]:
        """Round numbers from 0, to the end of the longest interval or beyond."""
        most = max(bar.statistic.high or bar.statistic.value or 0 for bar in self._bars())
        least_step = (most or 1) / _TICKS
        power = 10 ** math.floor(math.log10(least_step))
        step = next(power * n for n in (1, 2, 5, 10) if power * n >= least_step - 1e-12)
        return [step * n for n in range(math.ceil((most or 1) / step - 1e-9) + 1)]

    def _bars(self) -> Iterator[Number]:
        return (bar for row in self.rows for bar in row.bars)
