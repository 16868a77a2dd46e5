"""Arithmetic on a value for each step."""

import numpy as np
from numpy.typing import ArrayLike

from attribution.intervals import Floats


def floats(values: ArrayLike) -> Floats:
    return np.asarray(values, dtype=np.float64)


def before(values: Floats) -> Floats:
    """The sum over the earlier steps."""
    return np.cumsum(values) - values


def after(values: Floats) -> Floats:
    return before(values[::-1])[::-1]


def first(values: Floats) -> Floats:
    return floats((values > 0) & (before(values) == 0))


def last(values: Floats) -> Floats:
    return first(values[::-1])[::-1]


def of_next(values: Floats) -> Floats:
    return np.append(values[1:], 0)


def of_previous(values: Floats) -> Floats:
    return np.append(0, values[:-1])


def soon(values: Floats) -> Floats:
    """The larger of the next two steps' values."""
    return np.maximum(of_next(values), of_next(of_next(values)))


def of_largest(values: Floats) -> Floats:
    return values / (values.max() or 1)


def standing(values: Floats) -> Floats:
    """The share of the log's steps that have less."""
    return floats(np.searchsorted(np.sort(values), values) / len(values))
