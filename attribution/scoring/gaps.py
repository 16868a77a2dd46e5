"""Whether one row is ahead of another by more than noise: a paired bootstrap over logs."""

from typing import Literal

import numpy as np

from attribution.intervals import Floats
from attribution.scoring.measures import METRICS, summarise
from attribution.values import Statistic, Value

Verdict = Literal["ahead", "behind", "within noise", "too few logs"]

FEWEST_DIFFERING = 6
"""Five logs all fall one way by chance one time in 16, though the bootstrap calls that certain."""

_ROUNDING = 1e-12
_OPPOSITE: dict[Verdict, Verdict] = {"ahead": "behind", "behind": "ahead"}


class Gap(Value):
    """One row's score less another's, on the same logs."""

    difference: Statistic
    wins: int
    """The logs on which the first scores higher."""
    losses: int
    verdict: Verdict

    def reversed(self) -> "Gap":
        gap = self.difference
        value, low, high = (None if x is None else 0.0 - x for x in (gap.value, gap.high, gap.low))
        return Gap(
            difference=Statistic(value=value, low=low, high=high, reason=gap.reason),
            wins=self.losses,
            losses=self.wins,
            verdict=_OPPOSITE.get(self.verdict, self.verdict),
        )


def gaps(first: Floats, second: Floats, *, undefined: str) -> dict[str, Gap]:
    """The tables have the same logs in the same order, unless the second has none."""
    differences = first - second if len(second) else second
    differences = np.where(np.abs(differences) < _ROUNDING, 0.0, differences)
    statistics = summarise(differences, undefined=undefined)
    return {
        metric: _gap(statistics[metric], int((column > 0).sum()), int((column < 0).sum()))
        for metric, column in zip(METRICS, differences.T, strict=True)
    }


def _gap(difference: Statistic, wins: int, losses: int) -> Gap:
    verdict: Verdict
    if difference.low is None or difference.high is None:
        verdict = "too few logs"
    elif difference.low <= _ROUNDING and difference.high >= -_ROUNDING:
        verdict = "within noise"
    elif wins + losses < FEWEST_DIFFERING:
        verdict = "too few logs"
    else:
        verdict = "ahead" if difference.low > 0 else "behind"
    return Gap(difference=difference, wins=wins, losses=losses, verdict=verdict)
