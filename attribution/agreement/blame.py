"""Where the marks fall, against where the steps do: by agent, and by place in the log."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from attribution.agreement.filters import CountedLog
from attribution.intervals import Label, SparseBootstrap, ratio
from attribution.scoring.keys import plain_agent
from attribution.values import Statistic, Value

FIFTHS = ("First fifth", "Second fifth", "Middle fifth", "Fourth fifth", "Last fifth")
_ALL_MARKS, _ALL_READINGS = ("marks",), ("readings",)
_NO_MARKS = "nobody marked a step"


class Blame(Value):
    """One agent, or one part of the logs."""

    name: str
    logs: int
    steps: int
    marks: int
    share_of_marks: Statistic
    share_of_steps: Statistic
    """A step counts once for each annotation of its log, since each could have marked it."""
    ratio: Statistic
    """The first share over the second."""


def measure_agents(logs: Sequence[CountedLog]) -> tuple[Blame, ...]:
    """The most marked come first. Of an agent's spellings, the shortest names it."""
    spellings = {log.speakers[step] for log in logs for step in log.units}
    longest_first = sorted(spellings, key=lambda name: (len(name), name), reverse=True)
    names = {plain_agent(name): name for name in longest_first}
    found = _measure(logs, names.values(), lambda log, step: names[plain_agent(log.speakers[step])])
    return tuple(sorted(found, key=lambda each: (-each.marks, -each.steps, each.name)))


def measure_positions(logs: Sequence[CountedLog]) -> tuple[Blame, ...]:
    """A step lies in the fifth of its log that holds its middle."""
    return _measure(
        logs, FIFTHS, lambda log, step: FIFTHS[5 * (2 * step + 1) // (2 * len(log.speakers))]
    )


def _measure(
    logs: Sequence[CountedLog], names: Iterable[str], name_of: Callable[[CountedLog, int], str]
) -> tuple[Blame, ...]:
    steps_of: Counter[str] = Counter()
    logs_of: Counter[str] = Counter()
    rows = []
    for log in logs:
        steps = Counter(name_of(log, step) for step in log.units)
        steps_of.update(steps)
        logs_of.update(steps.keys())
        row: Counter[Label] = Counter({_ALL_READINGS: len(log.units) * len(log.marks)})
        for name, count in steps.items():
            row["readings", name] = count * len(log.marks)
        for step, votes in log.votes().items():
            row["marks", name_of(log, step)] += votes
            row[_ALL_MARKS] += votes
        rows.append(row)
    counts = SparseBootstrap(rows)

    def blame(name: str) -> Blame:
        of_marks = ratio(counts.sums(("marks", name)), counts.sums(_ALL_MARKS))
        of_steps = ratio(counts.sums(("readings", name)), counts.sums(_ALL_READINGS))
        return Blame(
            name=name,
            logs=logs_of[name],
            steps=steps_of[name],
            marks=counts.total(("marks", name)),
            share_of_marks=counts.estimate(of_marks, undefined=_NO_MARKS),
            share_of_steps=counts.estimate(of_steps, undefined="no log counts"),
            ratio=counts.estimate(
                ratio(of_marks, of_steps),
                undefined=_NO_MARKS if steps_of[name] else "no step falls there",
            ),
        )

    return tuple(map(blame, names))
