"""Which logs, steps and marks a report counts."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Self

from pydantic import Field, model_validator

from attribution.agreement.project import TOO_FEW
from attribution.agreement.votes import LogVotes
from attribution.labels import GoldLog
from attribution.scoring.keys import plain_agent
from attribution.values import Value

Marks = Mapping[str, Mapping[int, str]]
"""Everyone who submitted, with the category of each step that they marked. It may be empty."""


@dataclass(frozen=True, slots=True)
class MarkedLog:
    """All that a report needs of one log."""

    split: str
    speakers: Sequence[str]
    marks: Marks

    @classmethod
    def from_gold(cls, log: GoldLog) -> Self:
        marks: dict[str, dict[int, str]] = {name: {} for name in log.annotators}
        for entry in log.gold:
            named = {view.annotator for view in entry.perspectives} & marks.keys()
            if not len(named) == len(entry.perspectives) == entry.votes:
                raise ValueError(f"The gold of {log.id} does not say who marked step {entry.step}.")
            if entry.step >= len(log.steps):
                raise ValueError(f"The gold of {log.id} has step {entry.step}, outside the log.")
            for view in entry.perspectives:
                marks[view.annotator][entry.step] = view.category
        return cls(log.split, [step.agent for step in log.steps], marks)


@dataclass(frozen=True, slots=True)
class CountedLog:
    """A log as the filters leave it. Its steps keep their numbers."""

    speakers: Sequence[str]
    units: Sequence[int]
    """The steps that count."""
    marks: Marks

    def votes(self) -> Counter[int]:
        return Counter(chain.from_iterable(self.marks.values()))

    def as_log_votes(self) -> LogVotes:
        place = {step: place for place, step in enumerate(self.units)}
        marked = {name: frozenset(place[step] for step in at) for name, at in self.marks.items()}
        return LogVotes(len(self.units), marked)


class Filters(Value):
    split: str | None = Field(None, description="Keeps the logs of this split.")
    agent: str | None = Field(None, description="Keeps this agent's steps, and the marks on them.")
    category: str | None = Field(
        None, description="Keeps every step, and counts only the marks of this category."
    )
    min_steps: int | None = Field(None, ge=1, description="Keeps logs of at least this length.")
    max_steps: int | None = Field(None, ge=1, description="Keeps logs of at most this length.")
    min_annotators: int | None = Field(
        None, ge=1, description="Keeps logs with at least this many annotations, as a release does."
    )

    @model_validator(mode="after")
    def _some_length_fits(self) -> Self:
        if self.min_steps and self.max_steps and self.min_steps > self.max_steps:
            raise ValueError("min_steps is above max_steps")
        return self

    def describe(self) -> str:
        parts = {
            f"split “{self.split}”": self.split,
            f"steps of agent “{self.agent}”": self.agent,
            f"marks of category “{self.category}”": self.category,
            f"logs of {self.min_steps} or more steps": self.min_steps,
            f"logs of {self.max_steps} or fewer steps": self.max_steps,
            f"logs with {self.min_annotators} or more annotations": self.min_annotators,
        }
        return "; ".join(text for text, chosen in parts.items() if chosen is not None) or "none"

    def apply(self, log: MarkedLog) -> CountedLog | str:
        """What is left of the log, or the first reason to leave it out."""
        length = len(log.speakers)
        if len(log.marks) < 2:
            return TOO_FEW
        if len(log.marks) < (self.min_annotators or 0):
            return f"fewer than {self.min_annotators} annotations"
        if self.split not in (None, log.split):
            return "in another split"
        if not (self.min_steps or 1) <= length <= (self.max_steps or length):
            return "of another length"
        units: Sequence[int] = range(length)
        if self.agent is not None:
            units = [step for step in units if self._is_agent(log.speakers[step])]
            if not units:
                return "the agent does not speak"
        marks = {
            name: {
                step: category
                for step, category in marked.items()
                if self.category in (None, category) and self._is_agent(log.speakers[step])
            }
            for name, marked in log.marks.items()
        }
        return CountedLog(log.speakers, units, marks)

    def _is_agent(self, speaker: str) -> bool:
        return self.agent is None or plain_agent(speaker) == plain_agent(self.agent)
