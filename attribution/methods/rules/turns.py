"""Any log read one way: who gave, who said, and what tools answered."""

import json
import re
from dataclasses import dataclass
from functools import cached_property

from attribution.logs import Step
from attribution.methods.blinding import Case
from attribution.methods.rules.errors import error_in, opens_as_output
from attribution.methods.rules.figures import Figure, figures_in

_PEOPLE = ("user", "human", "system")
_NAME = re.compile(r"[\w-]+")
_TOOL_NAME = re.compile(
    r"(?:terminal|surfer|browser|interpreter|sandbox|shell|\btool|\bfunction|\benvironment)$"
)


@dataclass
class Turn:
    number: int
    step: Step

    @cached_property
    def agent(self) -> str:
        return self.step.agent.casefold()

    @cached_property
    def is_output(self) -> bool:
        """A chat log has no tool results, but speakers that are tools."""
        step = self.step
        return step.kind == "tool_result" or (
            step.kind == "message"
            and not step.tool_calls
            and bool(_TOOL_NAME.search(self.agent) or opens_as_output(step.content))
        )

    @cached_property
    def is_given(self) -> bool:
        """The team was told it."""
        return self.agent in _PEOPLE and not self.is_output

    @cached_property
    def is_own(self) -> bool:
        """An agent chose to say or do it. A message that only notes its own arrival is not."""
        step = self.step
        arrival = step.content.startswith("Received the message from ")
        crash = step.status == "error" and step.kind == "message"
        return not (self.is_output or self.is_given or arrival or crash or step.kind == "state")

    @cached_property
    def arguments(self) -> list[str]:
        given = (call.arguments for call in self.step.tool_calls if call.arguments is not None)
        return [json.dumps(each, ensure_ascii=False) for each in given]

    @cached_property
    def said(self) -> list[str]:
        """Its texts that are no tool's answer."""
        return [] if self.is_output else list(filter(None, (self.step.content, *self.arguments)))

    @cached_property
    def outputs(self) -> list[str]:
        own = self.step.content if self.is_output else None
        return list(filter(None, (own, *(call.result for call in self.step.tool_calls))))

    @cached_property
    def texts(self) -> list[str]:
        return self.said + self.outputs

    @cached_property
    def opening(self) -> str:
        """What to quote when no particular words matter."""
        calls = self.step.tool_calls
        if self.step.content or not calls:
            return self.step.content
        if calls[0].arguments is None:
            return calls[0].result or f"{calls[0].name}()"
        return f"{calls[0].name}({self.arguments[0]})"

    @cached_property
    def failed(self) -> bool:
        return self.step.failed or any(error_in(output) for output in self.outputs)

    @cached_property
    def said_figures(self) -> list[Figure]:
        return [figure for text in self.said for figure in figures_in(text, self.number)]


class Story:
    def __init__(self, case: Case) -> None:
        self.case = case
        self.turns = [Turn(number, step) for number, step in enumerate(case.steps)]

    @cached_property
    def callers(self) -> dict[int, Turn]:
        """For each step with a tool's answer, the step that asked for it."""
        callers: dict[int, Turn] = {}
        by_tool: dict[str, Turn] = {}
        latest = None
        for turn in self.turns:
            step = turn.step
            if turn.is_own:
                latest = turn
                by_tool.update((call.name, turn) for call in step.tool_calls)
                callers[turn.number] = turn
            elif turn.is_output:
                parent = callers.get(step.parent) if step.parent is not None else None
                named = by_tool.get(step.tool_calls[0].name) if step.tool_calls else None
                called = parent if parent and parent.step.tool_calls else None
                callers[turn.number] = called or named or latest or turn
        return callers

    @cached_property
    def first_naming(self) -> dict[str, tuple[Turn, int]]:
        """Where an agent first wrote each name, such as a tool's."""
        first: dict[str, tuple[Turn, int]] = {}
        for turn in self.turns:
            for name in _NAME.finditer(turn.step.content if turn.is_own else ""):
                first.setdefault(name[0], (turn, name.start()))
        return first

    @cached_property
    def next_own(self) -> list[Turn | None]:
        """For each step, the first later one that an agent chose."""
        following: list[Turn | None] = []
        upcoming = None
        for turn in reversed(self.turns):
            following.append(upcoming)
            upcoming = turn if turn.is_own else upcoming
        return following[::-1]
