"""Knows a tool's result again in a prompt that spells it otherwise, when its call had no id."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from dataclasses import replace

from attribution.formats.conversations.history import spelling
from attribution.formats.conversations.messages import Call, Message, Result
from attribution.formats.conversations.transcript import Transcript


class Retold:
    def __init__(self, told: Transcript) -> None:
        self._told = told
        self._results: dict[str, list[Result]] = defaultdict(list)

    def add(self, call: Call, result: Result) -> None:
        if not call.id:
            self._results[_key(call)].append(result)

    def aligned(self, prompt: list[Message]) -> Iterator[Message]:
        """With each such result in the words of its step. Results follow their calls in order."""
        met: Counter[str] = Counter()
        waiting: deque[Result | None] = deque()
        for message in prompt:
            for call in message.calls if self._results else ():
                known = self._results.get(key := _key(call), [])
                waiting.append(known[met[key]] if met[key] < len(known) else None)
                met[key] += 1
            results = []
            for result in message.results:
                told = waiting.popleft() if waiting else None
                results.append(told if told and self._retells(result, told) else result)
            yield replace(message, results=tuple(results)) if results else message

    def _retells(self, result: Result, told: Result) -> bool:
        return result.name in ("", told.name) and not self._told.holds(result.text)


def _key(call: Call) -> str:
    return call.name + spelling(call.arguments)
