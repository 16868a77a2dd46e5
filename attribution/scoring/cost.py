"""What a run took for each log. A failed sample was paid for, so it counts."""

from collections.abc import Iterable, Sequence

import numpy as np

from attribution.intervals import means
from attribution.labels import Prediction
from attribution.values import Statistic, Value

TOKENS, CALLS, SECONDS = COSTS = ("tokens", "calls", "seconds")

_ABSURD = 10**15
"""A file can state any usage, and one that overflowed would take every run's scores with it."""


class RunCost(Value):
    """Means over the scored logs on which every sample records it."""

    tokens: Statistic
    calls: Statistic
    seconds: Statistic
    logs: dict[str, int]
    """How many logs each of the three rests on."""


def cost_of(logs: Iterable[Sequence[Prediction]]) -> RunCost:
    known: dict[str, list[float]] = {what: [] for what in COSTS}
    for samples in logs:
        for what in COSTS:
            if (total := spent(samples, what)) is not None:
                known[what].append(total)
    return RunCost(
        **{what: mean_spent(known[what], what) for what in COSTS},
        logs={what: len(known[what]) for what in COSTS},
    )


def spent(samples: Sequence[Prediction], what: str) -> float | None:
    total = 0.0
    for sample in samples:
        usage = sample.usage
        if usage is None or (amount := getattr(usage, what)) >= _ABSURD:
            return None
        # Once a model was called, a zero means that nobody counted.
        if not amount and (usage.calls or usage.tokens):
            return None
        total += amount
    return total


def mean_spent(totals: Sequence[float], what: str) -> Statistic:
    column = np.array(totals, dtype=np.float64).reshape(-1, 1)
    return means(column, undefined=f"the run records no {what}")[0]
