"""Turns a run's samples on one log into one ranking."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Self

from attribution.labels import Prediction
from attribution.scoring.keys import plain_agent


@dataclass(frozen=True)
class Ranking:
    """Tiers of tied steps, best first. None holds the place of an entry that named no step."""

    tiers: tuple[tuple[int | None, ...], ...]
    agent: str | None = None
    """The agent named for the top place, in its plain form."""

    @classmethod
    def in_order(cls, steps: Iterable[int | None], agent: str | None = None) -> Self:
        return cls(tuple((step,) for step in steps), agent)

    @property
    def steps(self) -> list[int | None]:
        return [step for tier in self.tiers for step in tier]


def rank_samples(samples: Sequence[Prediction]) -> Ranking:
    """One sample keeps its listed order. Several are ranked by votes, as people are."""
    listed = [list(dict.fromkeys(entry.step for entry in sample.steps)) for sample in samples]
    if len(samples) == 1:
        top = listed[0][0] if listed[0] else None
        return Ranking.in_order(listed[0], _most_named_agent(samples, top))
    votes = Counter(step for steps in listed for step in steps if step is not None)
    order = sorted(votes, key=lambda step: (-votes[step], step))
    tiers = tuple(tuple(tier) for _, tier in groupby(order, key=votes.get))
    return Ranking(tiers, _most_named_agent(samples, order[0] if order else None))


def _most_named_agent(samples: Sequence[Prediction], step: int | None) -> str | None:
    """A sample names one agent for a step. Of equally frequent names, the earliest wins."""
    named: Counter[str] = Counter()
    for sample in samples:
        names = (plain_agent(entry.agent or "") for entry in sample.steps if entry.step == step)
        if name := next(filter(None, names), None):
            named[name] += 1
    return named.most_common(1)[0][0] if named else None
