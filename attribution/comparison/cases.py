"""One scored log with a run's samples on it: what every finding is counted from."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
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
    def top(self) -> int | None:
        """The step that step accuracy judges, if it is inside the log."""
        first = next(iter(self.ranking.steps), None)
        return first if self.key.has_step(first) else None

    @property
    def blamed(self) -> str | None:
        """The agent that agent accuracy judges, in its plain form."""
        named = next(iter(self.ranking.agents), None)
        return named or (None if self.top is None else self.key.speakers[self.top])

    @property
    def centre(self) -> float:
        """The mean target. The nearest one would pull every distance towards zero."""
        return fmean(self.key.targets)

    @property
    def distance(self) -> float | None:
        return None if self.top is None else self.top - self.centre
