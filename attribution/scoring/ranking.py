"""Turns a run's samples on one log into one ranking."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Self

from attribution.labels import Prediction
from attribution.pooling import answered
from attribution.scoring.keys import plain_agent


@dataclass(frozen=True, slots=True)
class Ranking:
    """Tiers of tied steps, best first. None holds the place of an entry that named no step."""

    tiers: tuple[tuple[int | None, ...], ...]
    agents: tuple[str | None, ...] = ()
    """The agent named for each step of the top tier, in its plain form."""

    @classmethod
    def in_order(cls, steps: Iterable[int | None], agent: str | None = None) -> Self:
        return cls(tuple((step,) for step in steps), (agent,))

    @property
    def steps(self) -> list[int | None]:
        return [step for tier in self.tiers for step in tier]


def rank_samples(samples: Sequence[Prediction]) -> Ranking:
    """One sample keeps its listed order. Several are ranked by votes, as people are."""
    samples = answered(samples)
    listed = [list(dict.fromkeys(entry.step for entry in sample.steps)) for sample in samples]
    if len(samples) == 1:
        top = listed[0][0] if listed[0] else None
        return Ranking.in_order(listed[0], _most_named_agent(samples, top))
    votes = Counter(step for steps in listed for step in steps if step is not None)
    order = sorted(votes, key=lambda step: (-votes[step], step))
    tiers = tuple(tuple(tier) for _, tier in groupby(order, key=votes.get))
    tops = tiers[0] if tiers else (None,)
    return Ranking(tiers, tuple(_most_named_agent(samples, step) for step in tops))


def _most_named_agent(samples: Sequence[Prediction], step: int | None) -> str | None:
    """A sample names one agent for a step. Of equally frequent names, the earliest wins."""
    named: dict[str, int] = {}
    for sample in samples:
        for entry in sample.steps:
            if entry.step == step and (name := plain_agent(entry.agent or "")):
                named[name] = named.get(name, 0) + 1
                break
    return max(named, key=named.__getitem__, default=None)
