"""What depends on how many people read a log: the votes, and what each further person added."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import comb

import numpy as np

from attribution.agreement.filters import CountedLog
from attribution.intervals import Bootstrap, Floats, ratio
from attribution.values import Statistic, Value

MP_BENCH_SHARES = {"1": 0.561, "2": 0.278, "3": 0.162}
"""Marked steps by votes, with three annotators, as printed in MP-Bench (arXiv 2603.25001)."""

_NO_MARKS = "nobody marked a step"
# The steps with 1, 2, … votes come last, as for all logs together, so that the same logs are drawn.
_LOGS, _MARKED, _ONE_VOTE = range(3)


class Addition(Value):
    """What the annotator in this place marked that nobody before had, over all their orders."""

    place: int
    steps_a_log: Statistic
    share: Statistic


class Panel(Value):
    """The logs with exactly this many annotations."""

    annotations: int
    logs: int
    votes: dict[str, int]
    vote_shares: dict[str, Statistic]
    added: tuple[Addition, ...]
    one_more: Statistic
    """An estimate, on the low side, of the new steps a log that one more annotator would mark."""


def measure_panels(logs: Sequence[CountedLog]) -> tuple[Panel, ...]:
    rows: defaultdict[int, list[list[int]]] = defaultdict(list)
    for log in logs:
        steps = Counter(log.votes().values())
        by_votes = [steps[votes] for votes in range(1, len(log.marks) + 1)]
        rows[len(log.marks)].append([1, steps.total(), *by_votes])
    return tuple(_measure(size, np.array(rows[size], dtype=np.float64)) for size in sorted(rows))


def _measure(size: int, rows: Floats) -> Panel:
    bootstrap = Bootstrap(rows)
    counts = range(1, size + 1)

    def new_steps(sums: Floats, place: int) -> Floats:
        # The chance that, of a step's voters, the first to arrive has this place.
        first_here = [comb(size - place, votes - 1) / comb(size, votes) for votes in counts]
        found: Floats = (sums[:, _ONE_VOTE:] * first_here).sum(axis=1)
        return found

    def addition(place: int) -> Addition:
        def over(whole: int) -> Statistic:
            return bootstrap.estimate(
                lambda sums: ratio(new_steps(sums, place), sums[:, whole]), undefined=_NO_MARKS
            )

        return Addition(place=place, steps_a_log=over(_LOGS), share=over(_MARKED))

    def one_more(sums: Floats) -> Floats:
        last, before = new_steps(sums, size), new_steps(sums, size - 1)
        return ratio(last * np.nan_to_num(ratio(last, before)), sums[:, _LOGS])

    return Panel(
        annotations=size,
        logs=len(rows),
        votes={str(votes): int(rows[:, _MARKED + votes].sum()) for votes in counts},
        vote_shares={
            str(votes): bootstrap.ratio(_MARKED + votes, _MARKED, undefined=_NO_MARKS)
            for votes in counts
        },
        added=tuple(map(addition, counts)),
        one_more=bootstrap.estimate(one_more, undefined=_NO_MARKS),
    )
