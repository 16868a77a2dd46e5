"""A linear model of which step in a log is to blame, and trees that judge each step alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

import numpy as np

from attribution.intervals import Floats
from attribution.methods.ranker.features.series import after, floats
from attribution.methods.ranker.forest import DEPTH, NODE, Forest

_LEAF = 2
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
    def starts(self) -> list[int]:
        return [0, *accumulate(self.sizes[:-1])]

    def by_log(self, values: Floats) -> list[Floats]:
        return np.split(values, self.starts[1:])

    def log_chances(self, scores: Floats) -> Floats:
        """The logarithm of a softmax within each log."""
        return floats(scores - np.repeat(np.logaddexp.reduceat(scores, self.starts), self.sizes))

    def loss(self, scores: Floats) -> float:
        return float(-self.blame @ self.log_chances(scores))


def fit_softmax(lists: Lists, penalty: float, prior: float | tuple[float, ...] = 0) -> Floats:
    """Newton's method on the listwise loss, in which each log counts once, near `prior`."""
    table, width = lists.table, lists.table.shape[1]

    def cost(weights: Floats) -> float:
        return lists.loss(table @ weights) + penalty / 2 * float(np.sum((weights - prior) ** 2))

    weights = floats(np.zeros(width) + prior)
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
    spread = floats(np.maximum(lists.table.std(axis=0), 0.2))
    return fit_softmax(Lists(lists.table / spread, lists.blame, lists.sizes), penalty) / spread


def grow_blame(lists: Lists, trees: int, seed: int) -> Forest:
    return as_forest(grow(lists, 1 - lists.blame, trees, seed))


def grow_hazard(lists: Lists, trees: int, seed: int) -> Forest:
    """People mark the first mistake, so the steps after it are not taken to be sound."""
    later = np.concatenate([after(blame) for blame in lists.by_log(lists.blame)])
    return as_forest(grow(lists, later, trees, seed))


def grow(lists: Lists, innocence: Floats, trees: int, seed: int) -> Any:
    """Extra trees. A step is an example of each side as far as it has blame and innocence."""
    from sklearn.ensemble import ExtraTreesClassifier

    sides = np.stack([innocence, lists.blame])
    side, step = np.nonzero(sides > 0)
    # So that long logs do not swamp short ones.
    weights = sides[side, step] / np.sqrt(np.repeat(lists.sizes, lists.sizes)[step])
    thin = len(step) > _ROWS
    model = ExtraTreesClassifier(
        trees,
        criterion="entropy",
        max_depth=DEPTH,
        min_samples_leaf=_LEAF,
        max_features="sqrt",
        bootstrap=thin,
        max_samples=_ROWS if thin else None,
        random_state=seed,
    )
    return model.fit(lists.table[step], side, sample_weight=weights)


def as_forest(model: Any) -> Forest:
    roots, parts, size = [], [], 0
    for tree in (each.tree_ for each in model.estimators_):
        nodes, inner = np.zeros(tree.node_count, NODE), tree.children_right > 0
        nodes["feature"] = np.where(inner, tree.feature, 0)
        # Rounded down, so that every single-precision value stays on its side.
        near = tree.threshold.astype(np.float32)
        nodes["threshold"] = np.where(near > tree.threshold, np.nextafter(near, -np.inf), near)
        nodes["right"] = np.where(inner, tree.children_right + size, 0)
        nodes["value"] = tree.value[:, 0, -1].clip(0, 1)
        roots.append(size)
        parts.append(nodes.tobytes())
        size += tree.node_count
    return Forest(roots=tuple(roots), nodes=b"".join(parts))
