"""Agreement between two annotators, pooled over the logs that both submitted."""

from itertools import combinations

import numpy as np

from attribution.agreement.coefficients import cohen_kappa
from attribution.agreement.votes import Integers, VoteTable
from attribution.intervals import Bootstrap, Floats
from attribution.values import Statistic, Value

# A pair's counts of steps on one log, by who marked them. The first four are its 2 by 2 table.
_BOTH, _FIRST_ONLY, _SECOND_ONLY, _NEITHER, _EXACTLY_ONE, _EITHER, _ANYONE = range(7)
_SWAPPED = [_BOTH, _SECOND_ONLY, _FIRST_ONLY, _NEITHER, _EXACTLY_ONE, _EITHER, _ANYONE]


class PairAgreement(Value):
    annotators: tuple[str, str]
    logs: int
    disagreement: Statistic
    jaccard_distance: Statistic
    cohen_kappa: Statistic


def measure_pairs(table: VoteTable) -> tuple[PairAgreement, ...]:
    """Every pair, sorted by name. One pair's counts are in memory at a time."""
    first_steps = np.cumsum(table.steps) - table.steps
    return tuple(
        _measure(names, _count_steps(table, first_steps, names))
        for names in combinations(sorted(table.readings), 2)
    )


def _count_steps(table: VoteTable, first_steps: Integers, names: tuple[str, str]) -> Floats:
    one, other = (table.readings[name] for name in names)
    logs = np.intersect1d(one.logs, other.logs, assume_unique=True)
    starts, steps = first_steps[logs], table.steps[logs]

    def on_each_log(marks: Integers) -> Integers:
        return np.searchsorted(marks, starts + steps) - np.searchsorted(marks, starts)

    both = on_each_log(np.intersect1d(one.marks, other.marks, assume_unique=True))
    first_only, second_only = on_each_log(one.marks) - both, on_each_log(other.marks) - both
    either = both + first_only + second_only
    anyone = steps - table.steps_by_votes[logs, 0]
    return np.column_stack(
        [both, first_only, second_only, steps - either, either - both, either, anyone]
    ).astype(np.float64)


def _measure(names: tuple[str, str], counts: Floats) -> PairAgreement:
    def because(reason: str) -> str:
        return reason if len(counts) else "the two have no log in common"

    bootstrap = Bootstrap(_whoever_is_first(counts))
    return PairAgreement(
        annotators=names,
        logs=len(counts),
        disagreement=bootstrap.ratio(
            _EXACTLY_ONE, _ANYONE, undefined=because("nobody marked a step on their common logs")
        ),
        jaccard_distance=bootstrap.ratio(
            _EXACTLY_ONE, _EITHER, undefined=because("neither marked a step on their common logs")
        ),
        cohen_kappa=bootstrap.estimate(
            lambda sums: cohen_kappa(sums[:, :_EXACTLY_ONE].reshape(-1, 2, 2)),
            undefined=because("no variation: both marked no step, or both marked every step"),
        ),
    )


def _whoever_is_first(counts: Floats) -> Floats:
    """Orders the two by their counts, since their names must not steer the bootstrap's draws."""
    either_way = (counts, counts[:, _SWAPPED])
    return min(either_way, key=lambda rows: rows[np.lexsort(rows.T)].tobytes())
