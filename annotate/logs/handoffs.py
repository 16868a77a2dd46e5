"""Who handed what to whom: as the log records it, and otherwise by the order of speakers."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, zip_longest

from annotate.logs import reading
from attribution.logs import Log, Step


@dataclass(frozen=True, slots=True)
class Handoff:
    step: int
    sender: str
    recipient: str
    inferred: bool
    next_step: int | None
    """The recipient's first step after it."""
    text: str


@dataclass(frozen=True, slots=True)
class Flow:
    colours: list[tuple[str, int]]
    handoffs: list[Handoff]


def flow_of(log: Log) -> Flow:
    spoken: defaultdict[str, list[int]] = defaultdict(list)
    for turn in turns(log.steps):
        spoken[log.steps[turn[0]].agent] += turn
    handoffs = []
    for number, recipient, inferred in addressed(log.steps):
        step, own = log.steps[number], spoken[recipient]
        after = bisect_right(own, number)
        following = own[after] if after < len(own) else None
        handoffs.append(
            Handoff(number, step.agent, recipient, inferred, following, reading.excerpt(step))
        )
    names = [*(step.agent for step in log.steps), *(each.recipient for each in handoffs)]
    return Flow(list(reading.agent_colours(names).items()), handoffs)


def turns(steps: Sequence[Step]) -> list[list[int]]:
    """Runs of steps by one agent. A state snapshot is nobody speaking, so it ends no turn."""
    spoken = (n for n, step in enumerate(steps) if step.kind != "state" or step.recipient)
    return [list(turn) for _, turn in groupby(spoken, lambda number: steps[number].agent)]


def addressed(steps: Sequence[Step]) -> list[tuple[int, str, bool]]:
    """Each step that was handed on, to whom, and whether that is inferred."""
    found = []
    every = turns(steps)
    for turn, following in zip_longest(every, every[1:]):
        named = [
            (number, recipient, False)
            for number in turn
            if (recipient := steps[number].recipient) and recipient != steps[number].agent
        ]
        found += named
        if following and not named:
            said = [n for n in turn if steps[n].kind == "message" and steps[n].content]
            found.append(((said or turn)[-1], steps[following[0]].agent, True))
    return found
