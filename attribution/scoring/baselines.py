"""Guesses made without reading a step. A method that does not beat them has shown nothing."""

import heapq
from collections import Counter
from collections.abc import Iterator, Sequence

from attribution.scoring.keys import Key
from attribution.scoring.measures import CUTOFF, Gain, Scores, measure, measure_shuffled
from attribution.scoring.ranking import Ranking


def random_order(keys: Sequence[Key], gain: Gain) -> Iterator[Scores]:
    for key in keys:
        yield measure_shuffled(key, gain)


def first_steps(keys: Sequence[Key], gain: Gain) -> Iterator[Scores]:
    for key in keys:
        yield measure(key, Ranking.in_order(range(len(key.speakers))[:CUTOFF]), gain)


def last_steps(keys: Sequence[Key], gain: Gain) -> Iterator[Scores]:
    for key in keys:
        yield measure(key, Ranking.in_order(range(len(key.speakers))[::-1][:CUTOFF]), gain)


def commonest(keys: Sequence[Key], gain: Gain) -> Iterator[Scores]:
    """The step numbers and the agent that are most often targets in all the other logs."""
    if len(keys) < 2:
        return
    positions = Counter(step for key in keys for step in key.targets)
    agents = Counter(agent for key in keys for agent in key.target_agents)
    leaders = sorted(agents, key=lambda agent: (-agents[agent], agent))
    for key in keys:
        steps = heapq.nsmallest(
            CUTOFF,
            range(len(key.speakers)),
            key=lambda step: ((step in key.targets) - positions[step], step),
        )
        # Leaving this log out demotes only its own agents, so the winner is among these few.
        agent = min(
            leaders[: len(key.target_agents) + 1],
            key=lambda agent: ((agent in key.target_agents) - agents[agent], agent),
        )
        yield measure(key, Ranking.in_order(steps, agent), gain)


BASELINES = {
    "random": random_order,
    "first steps": first_steps,
    "last steps": last_steps,
    "commonest position and agent": commonest,
}
"""Each gives the scores of every log in turn, or none when it has no other log to be fitted on."""
