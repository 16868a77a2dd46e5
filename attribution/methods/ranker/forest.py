"""Grown trees as plain arrays, so that using them takes only NumPy."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import ConfigDict, model_validator

from attribution.intervals import Floats
from attribution.methods.ranker.features import NAMES
from attribution.values import Value

DEPTH = 16
MOST_TREES = 500
_AT_ONCE = 1000
NODE = np.dtype([("feature", "u1"), ("threshold", "<f4"), ("right", "<u4"), ("value", "<f4")])
"""A node's left child is the next node. A leaf has no `right`, which is written as 0."""


class Forest(Value):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    roots: tuple[int, ...]
    nodes: bytes

    @model_validator(mode="after")
    def _sound(self) -> Self:
        nodes = self._table()
        size, inner = len(nodes), np.flatnonzero(nodes["right"])
        if not 0 < len(self.roots) <= MOST_TREES:
            raise ValueError(f"a forest has 1 to {MOST_TREES} trees")
        if not (
            all(0 <= root < size for root in self.roots)
            and ((nodes["right"][inner] > inner) & (nodes["right"][inner] < size)).all()
            and (nodes["feature"] < len(NAMES)).all()
            and np.isfinite(nodes["threshold"]).all()
            and ((nodes["value"] >= 0) & (nodes["value"] <= 1)).all()
        ):
            raise ValueError("a tree has a node that is out of range")
        return self

    @property
    def root_value(self) -> float:
        return float(self._table()["value"][list(self.roots)].mean(dtype=float))

    def values(self, table: Floats) -> Floats:
        values: Floats = self.root_value + self.added(table).sum(axis=1)
        return values

    def added(self, table: Floats) -> Floats:
        """What each feature adds to the roots' value on each row's way down."""
        starts = range(0, len(table), _AT_ONCE)
        return np.vstack([self._added(table[start : start + _AT_ONCE]) for start in starts])

    def _added(self, table: Floats) -> Floats:
        nodes, (rows, width) = self._table(), table.shape
        feature, threshold, right, value = (nodes[name].copy() for name in NODE.names or ())
        row = np.repeat(np.arange(rows), len(self.roots))
        node = np.tile(self.roots, rows)
        added = np.zeros(rows * width)
        for _ in range(DEPTH):
            inner = right[node] > 0
            row, node = row[inner], node[inner]
            cell = row * width + feature[node]
            child = np.where(table.take(cell) <= threshold[node], node + 1, right[node])
            added += np.bincount(cell, value[child].astype(float) - value[node], len(added))
            node = child
        return added.reshape(rows, width) / len(self.roots)

    def _table(self) -> NDArray[Any]:
        return np.frombuffer(self.nodes, NODE)
