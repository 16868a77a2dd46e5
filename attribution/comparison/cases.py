"""One scored log with a run's samples on it: what every finding is counted from."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest
from statistics import fmean

from attribution.comparison.one_log import PeopleOnLog, RunOnLog
from attribution.labels import Prediction
from attribution.logs import Log
from attribution.scoring.keys import Key
from attribution.scoring.ranking import Ranking, rank_samples


@dataclass(frozen=True)
class Case:
    log: Log
    key: Key
    people: PeopleOnLog
    run: RunOnLog
    samples: Sequence[Prediction]

    @property
    def length(self) -> int:
        return len(self.log.steps)

    @cached_property
    def ranking(self) -> Ranking:
        return rank_samples(self.samples)

    @cached_property
    def tops(self) -> list[int]:
        """Its top step, or all that tie. Taking the earliest would make any run look early."""
        return [step for step in self._first_tier if step is not None and self.key.has_step(step)]

    @cached_property
    def blamed(self) -> list[str]:
        """For each top step the agent named, else its speaker, in the plain form."""
        agents = (
            named or (self.key.speakers[step] if step is not None and step in self.tops else None)
            for step, named in zip_longest(self._first_tier, self.ranking.agents)
        )
        return list(filter(None, agents))

    @property
    def centre(self) -> float:
        """The mean target. The nearest one would pull every distance towards zero."""
        return fmean(self.key.targets)

    @property
    def distance(self) -> float | None:
        return fmean(self.tops) - self.centre if self.tops else None

    @property
    def _first_tier(self) -> tuple[int | None, ...]:
        return self.ranking.tiers[0] if self.ranking.tiers else ()
