"""Whether a run is right as often as it is sure. A step is right if it is in the gold."""

from array import array
from collections.abc import Iterable, Sequence

import numpy as np

from attribution.intervals import Bootstrap, Floats, ratio
from attribution.pooling import PooledStep
from attribution.scoring.keys import Key
from attribution.values import Statistic, Value

BINS = 10

_NO_CONFIDENCE = "the run states no confidence"
_NO_STEPS = "the run names no step"
# A log's row: for each bin its steps, their confidence and their hits; then its squared error.
_STEPS, _CONFIDENCE, _HITS = (slice(BINS * part, BINS * (part + 1)) for part in range(3))
_ERROR = 3 * BINS


class Bin(Value):
    """Confidences from `low` up to `high`, which only the last bin includes."""

    low: float
    high: float
    logs: int
    steps: int
    hits: int
    confidence: float | None
    """The mean over its steps."""
    accuracy: Statistic
    """Hits over steps."""


class Calibration(Value):
    """Over the predicted steps that have a confidence. Lower is better."""

    brier: Statistic
    ece: Statistic
    logs: int
    steps: int
    steps_without_confidence: int
    bins: tuple[Bin, ...]
    """All ten, empty or not, in the order of `bin_of`."""


def bin_of(confidence: float) -> int:
    # The nudge keeps a sum such as 0.1 + 0.7 in the bin that starts at 0.8.
    return min(int(confidence * BINS + 1e-9), BINS - 1)


def calibrate(logs: Iterable[tuple[Key, Sequence[PooledStep]]]) -> Calibration:
    cells, unsure = array("d"), 0
    for key, steps in logs:
        sure = [(s.confidence, s.step in key.votes) for s in steps if s.confidence is not None]
        unsure += len(steps) - len(sure)
        if sure:
            cells.extend(_row(sure))
    table = np.frombuffer(cells, dtype=np.float64).reshape(-1, _ERROR + 1)
    bootstrap, why = Bootstrap(table), _NO_CONFIDENCE if unsure else _NO_STEPS
    return Calibration(
        brier=bootstrap.estimate(_brier, undefined=why),
        ece=bootstrap.estimate(_expected_error, undefined=why),
        logs=len(table),
        steps=int(table[:, _STEPS].sum()),
        steps_without_confidence=unsure,
        bins=tuple(_bin(place, table, bootstrap) for place in range(BINS)),
    )


def _row(steps: Iterable[tuple[float, bool]]) -> list[float]:
    row = [0.0] * (_ERROR + 1)
    for confidence, hit in steps:
        place = bin_of(confidence)
        row[_STEPS.start + place] += 1
        row[_CONFIDENCE.start + place] += confidence
        row[_HITS.start + place] += hit
        row[_ERROR] += (confidence - hit) ** 2
    return row


def _brier(sums: Floats) -> Floats:
    return ratio(sums[:, _ERROR], sums[:, _STEPS].sum(axis=1))


def _expected_error(sums: Floats) -> Floats:
    gaps = np.abs(sums[:, _CONFIDENCE] - sums[:, _HITS])
    return ratio(gaps.sum(axis=1), sums[:, _STEPS].sum(axis=1))


def _bin(place: int, table: Floats, bootstrap: Bootstrap) -> Bin:
    steps, confidence, hits = (table[:, part][:, place] for part in (_STEPS, _CONFIDENCE, _HITS))
    return Bin(
        low=place / BINS,
        high=(place + 1) / BINS,
        logs=int(np.count_nonzero(steps)),
        steps=int(steps.sum()),
        hits=int(hits.sum()),
        confidence=float(confidence.sum() / steps.sum()) if steps.any() else None,
        accuracy=bootstrap.ratio(
            _HITS.start + place, _STEPS.start + place, undefined="no step has this confidence"
        ),
    )
