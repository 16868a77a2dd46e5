"""One trained model: a score for each step, as a sum over the features."""

from typing import Annotated

import numpy as np
from pydantic import Field

from attribution.intervals import Floats
from attribution.methods.ranker.features import NAMES
from attribution.methods.ranker.forest import Forest
from attribution.values import Value

PICKS = 5
FLOOR = 0.005
"""Added to the trees' value before its logarithm is taken."""

Bounded = Annotated[float, Field(ge=-1e9, le=1e9)]


class Scorer(Value):
    linear: tuple[Bounded, ...] = Field(min_length=len(NAMES), max_length=len(NAMES))
    forest: Forest
    forest_weight: Bounded
    slope: Bounded = Field(gt=0)
    intercept: Bounded

    def contributions(self, table: Floats) -> Floats:
        """A row adds up to how far its step's score is above the mean of the log's steps."""
        root, added = self.forest.explain(table)
        # The trees' logarithm is shared out in proportion to what each feature added to them.
        growth = added.sum(axis=1) / (root + FLOOR)
        scale = np.divide(np.log1p(growth), growth, out=np.ones(len(table)), where=growth != 0)
        parts = table * self.linear + added * (self.forest_weight * scale / (root + FLOOR))[:, None]
        centred: Floats = parts - parts.mean(axis=0)
        return centred

    def confidences(self, scores: Floats) -> Floats:
        """The chance that people would mark each step."""
        return np.exp(-np.logaddexp(0, -(self.slope * log_odds(scores) + self.intercept)))


def log_odds(scores: Floats) -> Floats:
    """Of each step against the log's others."""
    chances = np.exp(scores - np.logaddexp.reduce(scores)).clip(1e-6, 1 - 1e-3)
    odds: Floats = np.log(chances / (1 - chances))
    return odds


def picks(scores: Floats) -> list[int]:
    """The best steps. Ties go to the earlier."""
    return [int(step) for step in np.argsort(-scores, kind="stable")[:PICKS]]
