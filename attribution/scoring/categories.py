"""Whether a failure that was found was also called what the gold calls it."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from attribution.intervals import Bootstrap
from attribution.scoring.keys import Key, plain_category
from attribution.values import Statistic, Value

Naming = tuple[Key, Mapping[int, str]]
"""A gold, and the category given to each step that is named against it, which may be empty."""


class Categories(Value):
    """Over the named steps to which the gold gives a category."""

    accuracy: Statistic
    logs: int
    steps: int


def match_categories(logs: Iterable[Sequence[Naming]]) -> Categories:
    """Any annotator's category is right, and none is wrong."""
    rows, in_gold, in_run = [], False, False
    for namings in logs:
        in_gold = in_gold or any(key.categories for key, _ in namings)
        in_run = in_run or any(any(named.values()) for _, named in namings)
        if hits := _hits(namings):
            rows.append((sum(hits), len(hits)))
    if not in_gold:
        return no_categories("the gold has no categories")
    if not in_run:
        return no_categories("it names no categories")
    if not rows:
        return no_categories("it found no step that has a category")
    accuracy = Bootstrap(np.array(rows, dtype=np.float64)).ratio(0, 1, undefined="")
    return Categories(accuracy=accuracy, logs=len(rows), steps=sum(steps for _, steps in rows))


def no_categories(reason: str) -> Categories:
    return Categories(accuracy=Statistic.undefined(reason), logs=0, steps=0)


def _hits(namings: Sequence[Naming]) -> list[bool]:
    return [
        plain_category(category) in key.categories[step]
        for key, named in namings
        for step, category in named.items()
        if step in key.categories
    ]
