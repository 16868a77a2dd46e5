"""95% intervals from a seeded percentile bootstrap over logs.

Every number that we report is a formula over sums of per-log counts. A resample is therefore one
weighted sum of rows, and no step is ever visited twice.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from attribution.values import Statistic

__all__ = ["Bootstrap", "Floats", "means", "ratio"]

Floats = NDArray[np.float64]

RESAMPLES = 2000
SEED = 0
TAIL = 0.025
"""The share of resamples beyond each end of an interval."""

_DRAWS_AT_ONCE = 1 << 15


class Bootstrap:
    """The column sums of a table with one row a log: as observed, and in each resample."""

    def __init__(self, rows: Floats) -> None:
        # Sorting by content makes the draws blind to the order and the names of the logs.
        rows = rows[np.lexsort(rows.T)]
        self._observed: Floats = rows.sum(axis=0, keepdims=True)
        self._resampled = _resampled_sums(rows) if len(rows) > 1 else None

    def estimate(self, formula: Callable[[Floats], Floats], *, undefined: str) -> Statistic:
        """Applies a formula that turns each row of sums into a number, or NaN where it has none.

        `undefined` is the reason to give when the observed value is NaN.
        """
        value = float(formula(self._observed)[0])
        if np.isnan(value):
            return Statistic.undefined(undefined)
        if self._resampled is None:
            return Statistic(value=value)
        resampled = formula(self._resampled)
        defined = resampled[~np.isnan(resampled)]
        # More undefined resamples than a tail holds could hide the whole of that tail.
        if len(resampled) - len(defined) > TAIL * len(resampled):
            return Statistic(value=value)
        low, high = np.quantile(defined, (TAIL, 1 - TAIL))
        return Statistic(value=value, low=min(float(low), value), high=max(float(high), value))

    def ratio(self, part: int, whole: int, *, undefined: str) -> Statistic:
        """The sum of one column over the sum of another."""
        return self.estimate(lambda sums: ratio(sums[:, part], sums[:, whole]), undefined=undefined)


def means(rows: Floats, *, undefined: str) -> list[Statistic]:
    """The mean of each column over the rows, which are logs."""
    logs, columns = rows.shape
    # Each column is sorted alone, so that its interval does not depend on its neighbours.
    bootstrap = Bootstrap(np.column_stack([np.sort(rows, axis=0), np.ones(logs)]))
    return [bootstrap.ratio(column, columns, undefined=undefined) for column in range(columns)]


def ratio(part: Floats, whole: Floats) -> Floats:
    """`part / whole`, and NaN where the whole is zero."""
    quotient: Floats = np.divide(part, whole, out=np.full(part.shape, np.nan), where=whole != 0)
    return quotient


def _resampled_sums(rows: Floats) -> Floats:
    logs = len(rows)
    columns = np.ascontiguousarray(rows.T)
    random = np.random.default_rng(SEED)
    sums = np.empty((RESAMPLES, rows.shape[1]))
    batch = max(1, _DRAWS_AT_ONCE // logs)
    for start in range(0, RESAMPLES, batch):
        size = min(batch, RESAMPLES - start)
        drawn = random.integers(logs, size=(size, logs))
        # Shifting each resample into a range of its own lets one bincount serve the batch.
        drawn += logs * np.arange(size)[:, np.newaxis]
        times_drawn = np.bincount(drawn.ravel(), minlength=size * logs).reshape(size, logs)
        # Not `@`: its threads are several times slower on a busy machine at these sizes.
        sums[start : start + size] = np.einsum("rl,cl->rc", times_drawn.astype(np.float64), columns)
    return sums
