"""The two learners. Each log counts once, however long it is."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from attribution.intervals import Floats
from attribution.methods.ranker.forest import DEPTH, NODE, Forest

_LEAF = 3
_ROWS = 10_000
"""A tree is grown on about this many steps at most, which bounds its time and size."""


@dataclass(frozen=True)
class Lists:
    """The steps of several logs, end to end."""

    table: Floats
    blame: Floats
    """Each log's adds up to 1."""
    sizes: Sequence[int]

    @property
    def starts(self) -> ArrayLike:
        return np.cumsum(self.sizes) - self.sizes

    def log_chances(self, scores: Floats) -> Floats:
        """The logarithm of a softmax within each log."""
        return scores - np.repeat(np.logaddexp.reduceat(scores, self.starts), self.sizes)

    def loss(self, scores: Floats) -> float:
        return float(-self.blame @ self.log_chances(scores))


def fit_softmax(lists: Lists, penalty: float, prior: ArrayLike = 0) -> Floats:
    """Newton's method on the listwise loss, with a pull towards `prior`."""
    table, width = lists.table, lists.table.shape[1]

    def cost(weights: Floats) -> float:
        return lists.loss(table @ weights) + penalty / 2 * float(np.sum((weights - prior) ** 2))

    weights = np.zeros(width) + np.asarray(prior)
    for _ in range(50):
        chances = np.exp(lists.log_chances(table @ weights))
        weighted = table * chances[:, None]
        means = np.add.reduceat(weighted, lists.starts)
        gradient = table.T @ (chances - lists.blame) + penalty * (weights - prior)
        curvature = table.T @ weighted - means.T @ means + penalty * np.eye(width)
        move, now = np.linalg.solve(curvature, gradient), cost(weights)
        if gradient @ move < 1e-4:
            break
        while cost(weights - move) > now:
            move /= 2
        weights = weights - move
    return weights


def fit_linear(lists: Lists, penalty: float) -> Floats:
    """Weights for the raw features. The penalty is on standardised ones."""
    spread = np.maximum(lists.table.std(axis=0), 0.2)
    return fit_softmax(Lists(lists.table / spread, lists.blame, lists.sizes), penalty) / spread


def grow(lists: Lists, trees: int, seed: int) -> Any:
    """Extra trees that predict a step's share of the blame."""
    from sklearn.ensemble import ExtraTreesRegressor

    thin = len(lists.table) > _ROWS
    model = ExtraTreesRegressor(
        trees,
        max_depth=DEPTH,
        min_samples_leaf=_LEAF,
        max_features=0.3,
        bootstrap=thin,
        max_samples=_ROWS if thin else None,
        random_state=seed,
    )
    weights = np.repeat(1 / np.sqrt(lists.sizes), lists.sizes)
    return model.fit(lists.table, lists.blame, sample_weight=weights)


def as_forest(model: Any) -> Forest:
    roots, parts, size = [], [], 0
    for tree in (each.tree_ for each in model.estimators_):
        nodes, inner = np.zeros(tree.node_count, NODE), tree.children_right > 0
        nodes["feature"] = np.where(inner, tree.feature, 0)
        # Rounded down, so that every single-precision value stays on its side.
        near = tree.threshold.astype(np.float32)
        nodes["threshold"] = np.where(near > tree.threshold, np.nextafter(near, -np.inf), near)
        nodes["right"] = np.where(inner, tree.children_right + size, 0)
        nodes["value"] = tree.value.ravel().clip(0, 1)
        roots.append(size)
        parts.append(nodes.tobytes())
        size += tree.node_count
    return Forest(roots=tuple(roots), nodes=b"".join(parts))
