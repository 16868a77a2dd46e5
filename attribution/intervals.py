"""95% intervals from a seeded percentile bootstrap over logs.

Every number that we report is a formula over sums of per-log counts. A resample is therefore one
weighted sum of rows, and no step is ever visited twice.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping

import numpy as np
from numpy.typing import NDArray

from attribution.values import Statistic

__all__ = ["Bootstrap", "Floats", "Label", "SparseBootstrap", "means", "ratio"]

Floats = NDArray[np.float64]
Label = tuple[str, ...]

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
        resampled = None if self._resampled is None else formula(self._resampled)
        return _statistic(float(formula(self._observed)[0]), resampled, undefined)

    def ratio(self, part: int, whole: int, *, undefined: str) -> Statistic:
        """The sum of one column over the sum of another."""
        return self.estimate(lambda sums: ratio(sums[:, part], sums[:, whole]), undefined=undefined)


class SparseBootstrap:
    """The same for counts under labels, such as agents, of which each log has only a few."""

    def __init__(self, rows: Iterable[Mapping[Label, int]]) -> None:
        ordered = sorted(sorted(row.items()) for row in rows)
        cells = sorted((label, log, n) for log, row in enumerate(ordered) for label, n in row)
        starts: dict[Label, int] = {}
        for place, (label, _, _) in enumerate(cells):
            starts.setdefault(label, place)
        self._columns = {label: column for column, label in enumerate(starts)}
        # Row 0 is as observed. The last column stays empty, for labels that no log has.
        self._sums = np.zeros((1 + RESAMPLES * (len(ordered) > 1), len(starts) + 1))
        if not cells:
            return
        logs, counts = np.array([cell[1:] for cell in cells]).T.copy()
        firsts = np.array(list(starts.values()))
        self._sums[0, :-1] = np.add.reduceat(counts, firsts)
        if len(ordered) > 1:
            resamples = (times for batch in _times_drawn(len(ordered)) for times in batch)
            for row, times in enumerate(resamples, start=1):
                self._sums[row, :-1] = np.add.reduceat(times[logs] * counts, firsts)

    @property
    def labels(self) -> list[Label]:
        return list(self._columns)

    def total(self, label: Label) -> int:
        return int(self.sums(label)[0])

    def sums(self, label: Label) -> Floats:
        """As observed, and then in each resample."""
        return self._sums[:, self._columns.get(label, -1)]

    def estimate(self, values: Floats, *, undefined: str) -> Statistic:
        """`values` is a formula of `sums`."""
        return _statistic(float(values[0]), values[1:] if len(values) > 1 else None, undefined)

    def ratio(self, part: Label, whole: Label, *, undefined: str) -> Statistic:
        return self.estimate(ratio(self.sums(part), self.sums(whole)), undefined=undefined)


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


def _statistic(value: float, resampled: Floats | None, undefined: str) -> Statistic:
    if np.isnan(value):
        return Statistic.undefined(undefined)
    if resampled is None:
        return Statistic(value=value)
    defined = resampled[~np.isnan(resampled)]
    # More undefined resamples than a tail holds could hide the whole of that tail.
    if len(resampled) - len(defined) > TAIL * len(resampled):
        return Statistic(value=value)
    low, high = np.quantile(defined, (TAIL, 1 - TAIL))
    return Statistic(value=value, low=min(float(low), value), high=max(float(high), value))


def _resampled_sums(rows: Floats) -> Floats:
    columns = np.ascontiguousarray(rows.T)
    # Not `@`: its threads are several times slower on a busy machine at these sizes.
    return np.vstack(
        [np.einsum("rl,cl->rc", t.astype(np.float64), columns) for t in _times_drawn(len(rows))]
    )


def _times_drawn(logs: int) -> Iterator[NDArray[np.intp]]:
    """Batches of resamples: `[resample, log]` is how often that log was drawn."""
    random = np.random.default_rng(SEED)
    batch = max(1, _DRAWS_AT_ONCE // logs)
    for start in range(0, RESAMPLES, batch):
        size = min(batch, RESAMPLES - start)
        drawn = random.integers(logs, size=(size, logs))
        # Shifting each resample into a range of its own lets one bincount serve the batch.
        drawn += logs * np.arange(size)[:, np.newaxis]
        yield np.bincount(drawn.ravel(), minlength=size * logs).reshape(size, logs)
