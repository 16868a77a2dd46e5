"""Trains, tunes and calibrates a scorer without ever reading the folds that it is to judge."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from attribution.intervals import Floats
from attribution.methods.ranker.domain import Domain
from attribution.methods.ranker.forest import Forest
from attribution.methods.ranker.learners import (
    Lists,
    fit_linear,
    fit_softmax,
    grow_blame,
    grow_hazard,
)
from attribution.methods.ranker.scorer import FLOOR, Scorer, log_odds, picks, survival
from attribution.methods.ranker.stored import FOLDS

_PENALTIES = (10.0, 30.0, 100.0)
_EVEN_BLEND = (1 / 3,) * 3
_BLEND_PULL = 10.0
_CALIBRATION_PULL = 2.0


@dataclass(frozen=True)
class Example:
    fold: int
    table: Floats
    blame: Floats
    marked: frozenset[int]


@dataclass(frozen=True)
class _Learned:
    linear: Floats
    """A column for each penalty."""
    blame: Forest
    hazard: Forest

    def scores(self, lists: Lists) -> Floats:
        """A column for each penalty, then one for each forest."""
        blame, hazard = self.blame.values(lists.table), self.hazard.values(lists.table)
        reached = np.concatenate([survival(own) for own in lists.by_log(hazard)])
        return np.column_stack(
            [lists.table @ self.linear, np.log(blame + FLOOR), np.log(hazard + FLOOR) + reached]
        )


class CrossFit:
    """The learners that lack folds a and b tune both the scorer for a and the scorer for b."""

    def __init__(self, examples: Sequence[Example], trees: int, seed: int) -> None:
        self._folds = [[each for each in examples if each.fold == fold] for fold in range(FOLDS)]
        self._trees, self._seed = trees, seed
        self._learned: dict[frozenset[int], _Learned] = {}

    def scorer(self, *unseen: int) -> Scorer:
        inner = [fold for fold in range(FOLDS) if fold not in unseen]
        examples = [each for fold in inner for each in self._folds[fold]]
        lists = _lists(examples)
        # Every row is scored by learners that saw neither its fold nor the unseen one.
        held = np.vstack(
            [self._without(*unseen, fold).scores(_lists(self._folds[fold])) for fold in inner]
        )
        best = min(range(len(_PENALTIES)), key=lambda column: lists.loss(held[:, column]))
        three = Lists(held[:, [best, -2, -1]], lists.blame, lists.sizes)
        blend = fit_softmax(three, _BLEND_PULL, _EVEN_BLEND).clip(0)
        slope, intercept = _calibration(examples, lists.by_log(three.table @ blend))
        learned = self._without(*unseen)
        return Scorer(
            linear=tuple(learned.linear[:, best] * blend[0]),
            blame=learned.blame,
            blame_weight=blend[1],
            hazard=learned.hazard,
            hazard_weight=blend[2],
            slope=slope,
            intercept=intercept,
            domain=Domain.of([[each.table for each in self._folds[fold]] for fold in inner]),
        )

    def _without(self, *unseen: int) -> _Learned:
        if (key := frozenset(unseen)) not in self._learned:
            seen = (each for fold in range(FOLDS) if fold not in key for each in self._folds[fold])
            lists = _lists(list(seen))
            self._learned[key] = _Learned(
                np.column_stack([fit_linear(lists, penalty) for penalty in _PENALTIES]),
                grow_blame(lists, self._trees, self._seed),
                grow_hazard(lists, self._trees, self._seed),
            )
        return self._learned[key]


def _lists(examples: Sequence[Example]) -> Lists:
    return Lists(
        np.vstack([each.table for each in examples]),
        np.concatenate([each.blame for each in examples]),
        [len(each.blame) for each in examples],
    )


def _calibration(examples: Sequence[Example], scores: Sequence[Floats]) -> tuple[float, float]:
    """Platt scaling of the picks, as a softmax between "marked" and "not marked"."""
    rows, outcomes = [], []
    for example, own in zip(examples, scores, strict=True):
        odds = log_odds(own)
        for step in picks(own):
            rows += [(odds[step], 1), (0, 0)]
            outcomes += [step in example.marked, step not in example.marked]
    lists = Lists(np.array(rows), np.array(outcomes, dtype=float), [2] * (len(rows) // 2))
    slope, intercept = fit_softmax(lists, _CALIBRATION_PULL, (1, 0))
    return max(slope, 0.01), intercept
