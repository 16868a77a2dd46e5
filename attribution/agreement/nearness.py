"""How much disagreement is only about which of a few neighbouring steps to mark."""

import math
from collections.abc import Sequence

import numpy as np

from attribution.agreement.filters import CountedLog
from attribution.intervals import Bootstrap, ratio
from attribution.values import Statistic, Value

DISTANCES = (1, 2, 3)
_NONE = "no two annotators differ on a step"


class NearDifferences(Value):
    within: int
    differences: int
    share: Statistic
    by_chance: Statistic
    beyond_chance: Statistic


class Nearness(Value):
    """A difference is a step that one of a pair marked and the other did not."""

    differences: int
    distances: tuple[NearDifferences, ...]


def measure_nearness(logs: Sequence[CountedLog]) -> Nearness:
    rows = np.array([_count(log) for log in logs]).reshape(len(logs), 1 + 2 * len(DISTANCES))
    bootstrap = Bootstrap(rows)

    def near(within: int) -> NearDifferences:
        seen, chance = 2 * within - 1, 2 * within
        return NearDifferences(
            within=within,
            differences=int(rows[:, seen].sum()),
            share=bootstrap.ratio(seen, 0, undefined=_NONE),
            by_chance=bootstrap.ratio(chance, 0, undefined=_NONE),
            beyond_chance=bootstrap.estimate(
                lambda sums: ratio(sums[:, seen] - sums[:, chance], sums[:, 0]), undefined=_NONE
            ),
        )

    return Nearness(differences=int(rows[:, 0].sum()), distances=tuple(map(near, DISTANCES)))


def _count(log: CountedLog) -> list[float]:
    """The differences; then, for each distance, those within it and as many as chance gives."""
    votes, units = log.votes(), set(log.units)
    terms = [[0.0] * (1 + 2 * len(DISTANCES))]
    for marked in log.marks.values():
        # Each vote on a step that this annotator left is one difference with one other person.
        differences = sum(count for step, count in votes.items() if step not in marked)
        if not differences:
            continue
        row: list[float] = [differences]
        near: set[int] = set()
        for distance in DISTANCES:
            near.update(step + way for step in marked for way in (-distance, distance))
            near = (near & units) - marked.keys()
            by_chance = differences * len(near) / (len(units) - len(marked))
            row += [sum(votes[step] for step in near), by_chance]
        terms.append(row)
    return [math.fsum(column) for column in zip(*terms, strict=True)]  # the same in any order
