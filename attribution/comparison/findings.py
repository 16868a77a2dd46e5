"""The shape of an answer about a run, and the rule for what it may claim."""

from collections import defaultdict
from collections.abc import Mapping

from pydantic import Field

from attribution.scoring.gaps import FEWEST_DIFFERING
from attribution.values import Statistic, Value

FEWEST_TO_CLAIM = 10
"""No sentence draws a conclusion from, or names, a group of fewer logs."""

OTHERS = "(all others)"
_ROUNDING = 1e-6


class Part(Value):
    """Some of a group's logs, such as those on which a step was missed."""

    name: str
    bar: str
    logs: int


class Group(Value):
    """One row of a chart."""

    name: str
    bar: str = Field(description="Its logs have this among their `bars`.")
    logs: int
    rests_on: int = Field(description="The logs that could have added to its numbers.")
    steps: int | None = None
    numbers: dict[str, Statistic]
    parts: tuple[Part, ...] = ()


class Finding(Value):
    sentence: str = Field(description="What the numbers allow one to say, or why there are none.")
    logs: int = 0
    basis: str = Field("", description="What it rests on, and what it leaves out.")
    caution: str = ""
    numbers: dict[str, Statistic] = {}
    groups: tuple[Group, ...] = ()
    withheld_groups: int = 0


class Bars:
    """Which logs are behind each bar."""

    def __init__(self) -> None:
        self._logs: defaultdict[str, set[str]] = defaultdict(set)

    def add(self, log: str, chart: str, name: str, part: str = "") -> None:
        self._logs[_bar(chart, name)].add(log)
        self._logs[_bar(chart, name, part)].add(log)

    def count(self, chart: str, name: str, part: str = "") -> int:
        return len(self._logs[_bar(chart, name, part)])

    def group(
        self,
        chart: str,
        name: str,
        numbers: Mapping[str, Statistic],
        *parts: str,
        steps: int | None = None,
        rests_on: int | None = None,
    ) -> Group:
        logs = self.count(chart, name)
        return Group(
            name=name,
            bar=_bar(chart, name),
            logs=logs,
            rests_on=logs if rests_on is None else rests_on,
            steps=steps,
            numbers=dict(numbers),
            parts=tuple(
                Part(name=part, bar=_bar(chart, name, part), logs=self.count(chart, name, part))
                for part in parts
            ),
        )

    def by_log(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for bar in sorted(self._logs):
            for log in self._logs[bar]:
                found.setdefault(log, []).append(bar)
        return found


def direction(difference: Statistic, differing: int) -> int:
    """1 or -1 if the interval excludes zero and enough logs differ to believe that; else 0."""
    if difference.low is None or difference.high is None or differing < FEWEST_DIFFERING:
        return 0
    return (difference.low > _ROUNDING) - (difference.high < -_ROUNDING)


def percent(share: Statistic) -> str:
    return f"{share.value or 0:.1%}"


def _bar(chart: str, name: str, part: str = "") -> str:
    return f"{chart}.{part}:{name}" if part else f"{chart}:{name}"
