"""Pairs results with the calls that wait for them."""

from collections import defaultdict, deque
from dataclasses import dataclass
from typing import Any

from attribution.formats.conversations.message import Call, Result


@dataclass
class OpenCall:
    call: Call
    step: int
    fields: dict[str, Any]
    """The call as its step holds it."""
    answered: bool = False


class OpenCalls:
    def __init__(self) -> None:
        # For each id and name, the calls of each step that made any.
        self._waiting: dict[tuple[str, str], list[deque[OpenCall]]] = defaultdict(list)

    def add(self, opened: OpenCall) -> None:
        call = opened.call
        for key in (("id", call.id), ("name", call.name), ("name", "")):
            steps = self._waiting[key]
            if not (steps and steps[-1] and steps[-1][-1].step == opened.step):
                steps.append(deque())
            steps[-1].append(opened)

    def find(self, result: Result) -> OpenCall | None:
        """By id, else the first such call of the latest step. Two different ids never pair."""
        opened = self._first(("id", result.id)) if result.id else None
        if opened is None:
            opened = self._first(("name", result.name))
            if opened is None or (opened.call.id and result.id):
                return None
        return opened

    def answer(self, result: Result) -> OpenCall | None:
        if opened := self.find(result):
            opened.answered = True
        return opened

    def _first(self, key: tuple[str, str]) -> OpenCall | None:
        steps = self._waiting.get(key, [])
        while steps:
            if not steps[-1]:
                steps.pop()
            elif steps[-1][0].answered:
                steps[-1].popleft()
            else:
                return steps[-1][0]
        return None
