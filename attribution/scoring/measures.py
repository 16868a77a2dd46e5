"""The scores of one ranking on one log, each from 0 to 1."""

import math
from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Literal

from attribution.scoring.keys import Key
from attribution.scoring.ranking import Ranking

Gain = Literal["exponential", "linear"]
Scores = dict[str, float]

CUTOFF = 5
NDCG = f"ndcg@{CUTOFF}"
VOTE_NDCG = f"vote_ndcg@{CUTOFF}"
STEP_ACCURACY = "step_accuracy"
AGENT_ACCURACY = "agent_accuracy"
STEP_ACCURACY_WITHIN = {distance: f"step_accuracy_within_{distance}" for distance in range(1, 6)}
METRICS = (NDCG, VOTE_NDCG, STEP_ACCURACY, AGENT_ACCURACY, *STEP_ACCURACY_WITHIN.values())


def measure(key: Key, ranking: Ranking, gain: Gain) -> Scores:
    steps = ranking.steps
    top = steps[0] if steps and key.has_step(steps[0]) else None
    blamed = ranking.agent or (None if top is None else key.speakers[top])
    miss = math.inf if top is None else min(abs(top - target) for target in key.targets)
    gains = _gains_by_order(key, gain)
    return {
        NDCG: _ndcg((_gain(gains, step) for step in steps), gains),
        VOTE_NDCG: _ndcg(_shared_within_ties(key.votes, ranking), key.votes),
        STEP_ACCURACY: float(miss == 0),
        AGENT_ACCURACY: float(blamed in key.target_agents),
        **{name: float(miss <= distance) for distance, name in STEP_ACCURACY_WITHIN.items()},
    }


def measure_shuffled(key: Key, gain: Gain) -> Scores:
    """The exact mean of `measure` over every order of the log's steps."""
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
    }


def _gains_by_order(key: Key, gain: Gain) -> dict[int, float]:
    """Of n gold steps in order, the first has relevance n and the last 1."""
    n = len(key.votes)
    relevances = {step: n - place for place, step in enumerate(key.votes)}
    if gain == "linear":
        return {step: float(relevance) for step, relevance in relevances.items()}
    # 2^relevance - 1 overflows past 1,023 gold steps. Dividing by 2^n changes no nDCG.
    return {step: 2.0 ** (relevance - n) - 2.0**-n for step, relevance in relevances.items()}


def _shared_within_ties(gains: Mapping[int, float], ranking: Ranking) -> Iterable[float]:
    for tier in ranking.tiers:
        yield from [sum(_gain(gains, step) for step in tier) / len(tier)] * len(tier)


def _gain(gains: Mapping[int, float], step: int | None) -> float:
    return 0.0 if step is None else gains.get(step, 0.0)


def _ndcg(earned: Iterable[float], gains: Mapping[int, float]) -> float:
    """`gains` is in gold order, which is the ideal one."""
    return _dcg(earned) / _dcg(gains.values())


def _dcg(earned: Iterable[float]) -> float:
    places = enumerate(islice(earned, CUTOFF), start=1)
    return math.fsum(gain / math.log2(place + 1) for place, gain in places)
