"""Who marked what, and the same packed into arrays."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import chain
from typing import Self

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]


@dataclass(frozen=True)
class LogVotes:
    """One log: its length, and everyone who submitted with the steps that they marked."""

    steps: int
    marked: Mapping[str, frozenset[int]]

    def __post_init__(self) -> None:
        if self.steps < 1:
            raise ValueError("a log has at least one step")
        for name, steps in self.marked.items():
            if steps and not 0 <= min(steps) <= max(steps) < self.steps:
                raise ValueError(f"{name} marked a step outside 0 to {self.steps - 1}")


@dataclass(frozen=True)
class Readings:
    """One annotator's work on the logs that count, in ascending order."""

    logs: Integers
    marks: Integers
    """Marked steps, numbered through all the logs as if they were one."""


@dataclass(frozen=True)
class VoteTable:
    """The logs with at least two annotations, in a few numbers a log and one a mark."""

    steps: Integers
    annotations: Integers
    steps_by_votes: Integers
    """`[log, v]` is how many steps of that log have v votes, from 0."""
    readings: Mapping[str, Readings]
    """Everyone who submitted anything, even if only on logs that were left out."""
    left_out: int

    @classmethod
    def pack(cls, logs: Iterable[LogVotes]) -> Self:
        steps, annotations, votes = array("q"), array("q"), array("q")
        marked_steps = array("q")
        read: defaultdict[str, array[int]] = defaultdict(lambda: array("q"))
        marks: defaultdict[str, array[int]] = defaultdict(lambda: array("q"))
        names: set[str] = set()
        first_step = left_out = most_annotations = 0
        for log in logs:
            names.update(log.marked)
            most_annotations = max(most_annotations, len(log.marked))
            if len(log.marked) < 2:
                left_out += 1
                continue
            for name, marked in log.marked.items():
                read[name].append(len(steps))
                marks[name].extend(first_step + step for step in sorted(marked))
            votes_by_step = Counter(chain.from_iterable(log.marked.values()))
            votes.extend(votes_by_step.values())
            marked_steps.append(len(votes_by_step))
            steps.append(log.steps)
            annotations.append(len(log.marked))
            first_step += log.steps

        steps_by_votes = np.zeros((len(steps), most_annotations + 1), dtype=np.int64)
        log_of_step = np.repeat(np.arange(len(steps)), np.asarray(marked_steps))
        np.add.at(steps_by_votes, (log_of_step, np.asarray(votes)), 1)
        steps_by_votes[:, 0] = np.asarray(steps) - np.asarray(marked_steps)
        return cls(
            steps=np.asarray(steps),
            annotations=np.asarray(annotations),
            steps_by_votes=steps_by_votes,
            readings={
                name: Readings(np.asarray(read[name]), np.asarray(marks[name])) for name in names
            },
            left_out=left_out,
        )
