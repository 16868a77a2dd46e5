"""What an agent was given at one step, beside what it produced."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

from annotate.logs import handoffs, markup, reading
from attribution.logs import Log, Step

PAGE = 25


@dataclass(frozen=True, slots=True)
class Earlier:
    step: int
    agent: str
    colour: int
    about: str
    why: str
    text: str


@dataclass(frozen=True, slots=True)
class Given:
    """`instructions` and `produced` are safe HTML; the other texts are plain."""

    step: int
    agent: str
    colour: int
    about: str
    failed: bool
    instructions: str
    recorded: bool
    recorded_at: int | None
    """For a step with no recorded input, the latest one in the same turn that has."""
    model_input: str | None
    earlier: list[Earlier]
    """The last page of the earlier steps that it was given."""
    more: int
    """How many come before that page."""
    produced: str


def given_at(log: Log, number: int, before: int | None = None) -> Given:
    """With `before`, the page of earlier steps is the one that ends before that step."""
    step = log.steps[number]
    colours = reading.agent_colours(each.agent for each in log.steps)
    recorded = _recorded(step)
    reasons = dict.fromkeys(_seen(step), "") if recorded else _inferred(log.steps, number)
    own = [n for n in reasons if log.steps[n].agent == step.agent and _recorded(log.steps[n])]
    listed = sorted(n for n in reasons if before is None or n < before)
    earlier = [
        Earlier(
            n,
            each.agent,
            colours[each.agent],
            reading.about(each),
            reasons[n],
            reading.excerpt(each),
        )
        for n in listed[-PAGE:]
        for each in [log.steps[n]]
    ]
    instructions = {agent.name: agent.instructions for agent in log.agents}.get(step.agent, "")
    produced = reading.formatted(step)
    return Given(
        step=number,
        agent=step.agent,
        colour=colours[step.agent],
        about=reading.about(step),
        failed=step.failed,
        instructions=markup.agent_text(instructions),
        recorded=recorded,
        recorded_at=None if recorded else max(own, default=None),
        model_input=step.model_input,
        earlier=earlier,
        more=len(listed) - len(earlier),
        produced=f"<pre>{escape(reading.raw_text(step))}</pre>" if produced is None else produced,
    )


def _recorded(step: Step) -> bool:
    return step.model_input is not None or bool(step.saw)


def _seen(step: Step) -> list[int]:
    seen: list[int] = []
    for each in sorted(step.saw, key=lambda each: each.first):  # ranges may overlap
        seen += range(max(each.first, seen[-1] + 1 if seen else 0), each.last + 1)
    return seen


def _inferred(steps: Sequence[Step], number: int) -> dict[int, str]:
    step = steps[number]
    if step.kind == "tool_result" and step.parent is not None and step.parent < number:
        return {step.parent: "the call that it answers"}
    before = handoffs.turns(steps[:number])
    this_turn = before.pop() if before and steps[before[-1][0]].agent == step.agent else []
    last = max((turn[-1] for turn in before if steps[turn[0]].agent == step.agent), default=-1)
    return {
        n: "spoke just before" if inferred else "addressed to it"
        for n, recipient, inferred in handoffs.addressed(steps[: number + 1])
        if recipient == step.agent and last < n < number
    } | dict.fromkeys(this_turn, "earlier in this turn")
