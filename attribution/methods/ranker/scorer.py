"""One trained model: a score for each step, as a sum over the features."""

import numpy as np
from pydantic import Field

from attribution.intervals import Floats
from attribution.methods.ranker.domain import Bounded, Domain, PerFeature
from attribution.methods.ranker.features.series import before
from attribution.methods.ranker.forest import Forest
from attribution.values import Value

PICKS = 5
FLOOR = 0.005
"""Added to the trees' value before its logarithm is taken."""
_SUREST = 0.95
_ROUNDING = 1e-9


class Scorer(Value):
    """A blend of three log-chances, which err in different ways on few logs."""

    linear: PerFeature
    blame: Forest
    """The chance that a step is to blame."""
    blame_weight: Bounded
    hazard: Forest
    """The same, given that no earlier step is."""
    hazard_weight: Bounded
    slope: Bounded = Field(gt=0)
    intercept: Bounded
    domain: Domain

    def contributions(self, table: Floats) -> Floats:
        """A column for each feature, then one for the suspicion on earlier steps.

        A row adds up to how far its step's score is above the mean of the log's steps.
        """
        blame, hazard = self.blame.added(table), self.hazard.added(table)
        own = (
            table * self.linear
            + self.blame_weight * _in_logarithm(self.blame.root_value, blame)
            + self.hazard_weight * _in_logarithm(self.hazard.root_value, hazard)
        )
        earlier = self.hazard_weight * survival(self.hazard.root_value + hazard.sum(axis=1))
        parts = np.column_stack([own, earlier])
        centred: Floats = parts - parts.mean(axis=0)
        return centred

    def confidences(self, scores: Floats) -> Floats:
        """The chance that people would mark each step."""
        return np.exp(-np.logaddexp(0, -(self.slope * log_odds(scores) + self.intercept)))


def survival(hazards: Floats) -> Floats:
    """The log-chance that no earlier step is to blame."""
    return before(np.log1p(-hazards.clip(0, _SUREST)))


def _in_logarithm(root: float, added: Floats) -> Floats:
    """The change in the trees' logarithm, shared out by what each feature added to them."""
    growth = added.sum(axis=1) / (root + FLOOR)
    scale = np.divide(np.log1p(growth), growth, out=np.ones(len(added)), where=growth != 0)
    shares: Floats = added * (scale / (root + FLOOR))[:, None]
    return shares


def log_odds(scores: Floats) -> Floats:
    """Of each step against the log's others."""
    chances = np.exp(scores - np.logaddexp.reduce(scores)).clip(1e-6, 1 - 1e-3)
    odds: Floats = np.log(chances / (1 - chances))
    return odds


def picks(scores: Floats) -> list[int]:
    """The best step, and the next best unless below the log's mean. Ties go to the earlier."""
    best, *others = map(int, np.argsort(-scores, kind="stable")[:PICKS])
    return [best, *(step for step in others if scores[step] >= scores.mean() - _ROUNDING)]
