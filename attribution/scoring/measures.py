"""The scores of one ranking on one log, each from 0 to 1."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import islice, repeat, zip_longest
from operator import itemgetter, truediv
from typing import Literal

import numpy as np

from attribution.intervals import Floats, means
from attribution.scoring.keys import Key
from attribution.scoring.ranking import Ranking
from attribution.values import Statistic

Gain = Literal["exponential", "linear"]
Scores = dict[str, float]

CUTOFF = 5
NDCG = f"ndcg@{CUTOFF}"
VOTE_NDCG = f"vote_ndcg@{CUTOFF}"
STEP_ACCURACY = "step_accuracy"
AGENT_ACCURACY = "agent_accuracy"
PRECISION, RECALL = "precision", "recall"
STEP_ACCURACY_WITHIN = {distance: f"step_accuracy_within_{distance}" for distance in range(1, 6)}
HEADLINES = (NDCG, VOTE_NDCG, STEP_ACCURACY, AGENT_ACCURACY)
METRICS = (*HEADLINES, *STEP_ACCURACY_WITHIN.values(), PRECISION, RECALL)

_DISCOUNTS = tuple(math.log2(place + 1) for place in range(1, CUTOFF + 1))
_GROUPS_AT_ONCE = 200
_in_order = itemgetter(*METRICS)


def measure(key: Key, ranking: Ranking, gain: Gain) -> Scores:
    """Ties go to the earlier step, except in `vote_ndcg@5`."""
    steps = ranking.steps
    gains = _gains_by_order(key, gain)
    return {
        NDCG: _ndcg([_gain(gains, step) for step in steps[:CUTOFF]], gains),
        VOTE_NDCG: _ndcg(_shared_within_ties(key.votes, ranking), key.votes),
        **_of_the_top(key, steps[0] if steps else None, next(iter(ranking.agents), None)),
        **_of_the_set(key, steps),
    }


def measure_tied(key: Key, ranking: Ranking, gain: Gain) -> Scores:
    """The exact mean of `measure` over every order of the steps that tie."""
    gains = _gains_by_order(key, gain)
    firsts = zip_longest(ranking.tiers[0] if ranking.tiers else [None], ranking.agents)
    tops = [_of_the_top(key, step, agent) for step, agent in firsts]
    if len(tops) > 1:
        tops = [{name: sum(top[name] for top in tops) / len(tops) for name in tops[0]}]
    return {
        NDCG: _ndcg(_shared_within_ties(gains, ranking), gains),
        VOTE_NDCG: _ndcg(_shared_within_ties(key.votes, ranking), key.votes),
        **tops[0],
        **_of_the_set(key, ranking.steps),
    }


def measure_shuffled(key: Key, gain: Gain) -> Scores:
    """The exact mean of `measure` over the first five steps of every order of the log."""
    steps = len(key.speakers)

    def expected_ndcg(gains: Mapping[int, float]) -> float:
        # Every step is equally likely in every place, so each place expects the mean gain.
        return _ndcg([math.fsum(gains.values()) / steps] * min(steps, CUTOFF), gains)

    def share_within(distance: int) -> float:
        near = {step + off for step in key.targets for off in range(-distance, distance + 1)}
        return sum(map(key.has_step, near)) / steps

    return {
        NDCG: expected_ndcg(_gains_by_order(key, gain)),
        VOTE_NDCG: expected_ndcg(key.votes),
        STEP_ACCURACY: share_within(0),
        AGENT_ACCURACY: sum(speaker in key.target_agents for speaker in key.speakers) / steps,
        **{name: share_within(distance) for distance, name in STEP_ACCURACY_WITHIN.items()},
        PRECISION: len(key.votes) / steps,
        RECALL: min(steps, CUTOFF) / steps,
    }


def tabulate(scores: Iterable[Scores]) -> Floats:
    """A row for each, and a column for each of `METRICS`."""
    return np.fromiter(map(_in_order, scores), np.dtype((np.float64, len(METRICS))))


def average(groups: Iterable[Sequence[Scores]]) -> Floats:
    """The same, with one row for the mean of each group. No group may be empty."""
    remaining, tables = iter(groups), [tabulate(())]
    while listed := list(islice(remaining, _GROUPS_AT_ONCE)):
        sizes = np.array([len(group) for group in listed], dtype=np.intp)
        rows = tabulate(scores for group in listed for scores in group)
        tables.append(np.add.reduceat(rows, np.cumsum(sizes) - sizes) / sizes[:, np.newaxis])
    return np.vstack(tables)


def summarise(table: Floats, *, undefined: str) -> dict[str, Statistic]:
    return dict(zip(METRICS, means(table, undefined=undefined), strict=True))


def _of_the_top(key: Key, step: int | None, agent: str | None) -> Scores:
    if step is None or not key.has_step(step):
        return _of_a_miss(math.inf, agent in key.target_agents)
    miss = min(abs(step - target) for target in key.targets)
    return _of_a_miss(miss, (agent or key.speakers[step]) in key.target_agents)


@lru_cache(maxsize=1024)
def _of_a_miss(miss: float, right_agent: bool) -> Scores:
    return {
        STEP_ACCURACY: float(miss == 0),
        AGENT_ACCURACY: float(right_agent),
        **{name: float(miss <= distance) for distance, name in STEP_ACCURACY_WITHIN.items()},
    }


def _of_the_set(key: Key, steps: Sequence[int | None]) -> Scores:
    named = len(steps) - steps.count(None)
    found = len(key.votes.keys() & steps)
    return {PRECISION: found / named if named else 0.0, RECALL: found / len(key.votes)}


def _gains_by_order(key: Key, gain: Gain) -> dict[int, float]:
    return dict(zip(key.votes, _gains_of_places(len(key.votes), gain), strict=True))


@lru_cache(maxsize=256)
def _gains_of_places(n: int, gain: Gain) -> tuple[float, ...]:
    """Of n gold steps in order, the first has relevance n and the last 1."""
    relevances = range(n, 0, -1)
    if gain == "linear":
        return tuple(map(float, relevances))
    # 2^relevance - 1 overflows past 1,023 gold steps. Dividing by 2^n changes no nDCG.
    return tuple(2.0 ** (relevance - n) - 2.0**-n for relevance in relevances)


def _shared_within_ties(gains: Mapping[int, float], ranking: Ranking) -> Iterator[float]:
    for tier in ranking.tiers:
        yield from repeat(sum([_gain(gains, step) for step in tier]) / len(tier), len(tier))


def _gain(gains: Mapping[int, float], step: int | None) -> float:
    return 0.0 if step is None else gains.get(step, 0.0)


def _ndcg(earned: Iterable[float], gains: Mapping[int, float]) -> float:
    """`gains` is in gold order, which is the ideal one."""
    return _dcg(earned) / _dcg(gains.values())


def _dcg(earned: Iterable[float]) -> float:
    return math.fsum(map(truediv, earned, _DISCOUNTS))
