"""What the parts of the benchmark share: what was asked for, and a row of the answer."""

import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Choices:
    data: Path | None  # the Who&When folder; without it, parts make up logs of the same shape
    quick: bool  # tiny sizes, which show only that the benchmark runs
    scratch: Path  # an empty folder, removed when the part ends


@dataclass(frozen=True)
class Row:
    """A measurement beside its floor.

    `target` is the largest ratio that holds, or with `at_least` the smallest, and None where
    the row only informs. Over a floor of 0, such as of errors, only 0 holds.
    """

    work: str
    measured: float
    floor: float
    unit: str
    target: float | None
    note: str = ""
    at_least: bool = False

    @property
    def ratio(self) -> float | None:
        return self.measured / self.floor if self.floor else None

    @property
    def held(self) -> bool:
        if self.target is None:
            return True
        bound = self.target * self.floor
        return self.measured >= bound if self.at_least else self.measured <= bound

    def __str__(self) -> str:
        line = f"{self.work}: {self._amount(self.measured)} against {self._amount(self.floor)}"
        if self.ratio is not None:
            line += f", ratio {self.ratio:.2f}"
            if self.target is not None:
                line += f", target at {'least' if self.at_least else 'most'} {self.target:g}"
        if self.target is not None:
            line += ": held" if self.held else ": MISSED"
        return f"{line}\n    {self.note}" if self.note else line

    def _amount(self, value: float) -> str:
        number = f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
        return f"{number} {self.unit}".rstrip()


def timed(work: Callable[[], object]) -> float:
    """Seconds by the clock."""
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def interleaved(*measurements: Callable[[], float], rounds: int) -> list[float]:
    """The median of each, taken in turn so that a busy moment falls on all alike."""
    taken = [[measure() for measure in measurements] for _ in range(rounds)]
    return [statistics.median(values) for values in zip(*taken, strict=True)]
