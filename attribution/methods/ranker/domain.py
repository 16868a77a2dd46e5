"""What the training logs were like, since a confidence holds only for logs like them."""

from collections.abc import Sequence
from math import ceil
from typing import Annotated, Self

import numpy as np
from pydantic import Field

from attribution.intervals import Floats
from attribution.methods.ranker.features import NAMES
from attribution.values import Value

_USUAL = 0.99
_NARROWEST = 1e-3
_MOST_IN_A_FOLD = 200

Bounded = Annotated[float, Field(ge=-1e9, le=1e9)]
PerFeature = Annotated[tuple[Bounded, ...], Field(min_length=len(NAMES), max_length=len(NAMES))]


class Domain(Value):
    profiles: tuple[PerFeature, ...] = Field(min_length=1)
    """For each training log, or an even sample of many, the mean of each feature."""
    limit: Bounded = Field(ge=0)
    """How far a log may be from the nearest of them."""

    @classmethod
    def of(cls, folds: Sequence[Sequence[Floats]]) -> Self:
        """The limit is what nearly every training log keeps to, against the other folds."""
        profiles = [
            np.array([_profile(table) for table in fold[:: ceil(len(fold) / _MOST_IN_A_FOLD)]])
            for fold in folds
        ]
        distances = []
        for number, own in enumerate(profiles):
            rest = np.vstack(profiles[:number] + profiles[number + 1 :])
            distances += [np.abs(_gaps(profile, rest)).sum() for profile in own]
        return cls(profiles=np.vstack(profiles).tolist(), limit=np.quantile(distances, _USUAL))

    def unlike(self, table: Floats) -> list[str]:
        """How a log differs from the nearest, the widest gap first. Empty within the limit."""
        gaps = _gaps(_profile(table), np.array(self.profiles))
        if np.abs(gaps).sum() <= self.limit:
            return []
        return [
            f'"{NAMES[each]}" is {"higher" if gaps[each] > 0 else "lower"}'
            for each in np.argsort(-np.abs(gaps), kind="stable")
            if gaps[each]
        ]


def _profile(table: Floats) -> Floats:
    profile: Floats = table.mean(axis=0).round(4)
    return profile


def _gaps(profile: Floats, known: Floats) -> Floats:
    """To the nearest known log, in each feature's range: at most 1, so that none rules alone."""
    gaps = ((profile - known) / np.maximum(np.ptp(known, axis=0), _NARROWEST)).clip(-1, 1)
    nearest: Floats = gaps[np.abs(gaps).sum(axis=1).argmin()]
    return nearest
