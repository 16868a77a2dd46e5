"""Finds the steps that already hold what a prompt repeats."""

import json
from bisect import bisect_left, insort
from collections import Counter, defaultdict

from attribution.formats.conversations.message import Call, Result
from attribution.formats.digging import unwrapped

Piece = str | Call | Result
_Key = tuple[str, str]


class History:
    """Roles are ignored: what one agent said as the assistant reaches the next as the user."""

    def __init__(self) -> None:
        self.holders: dict[_Key, list[int]] = defaultdict(list)
        self._spellings: dict[str, str] = {}

    def remember(self, piece: Piece, step: int) -> None:
        for key in self.keys(piece):
            insort(self.holders[key], step)

    def has(self, piece: Piece) -> bool:
        return any(key in self.holders for key in self.keys(piece))

    def awaits(self, result: Result) -> bool:
        """Whether its call is known and has no result yet, whatever other calls returned."""
        calls = self.holders.get(("call id", result.id))
        return bool(calls) and ("result id", result.id) not in self.holders

    def keys(self, piece: Piece) -> list[_Key]:
        """By id first, since a tracer may spell a result otherwise than the prompt does."""
        if isinstance(piece, str):
            return [("text", piece.strip())]
        if isinstance(piece, Call):
            kind, said = "call", piece.name + self._spelling(piece.arguments)
        else:
            kind, said = "result", self._spelling(piece.text)
        return [(f"{kind} id", piece.id), (kind, said)] if piece.id else [(kind, said)]

    def _spelling(self, value: object) -> str:
        """Every prompt repeats the same texts, which are parsed only once."""
        if not isinstance(value, str):
            return spelling(value)
        if value not in self._spellings:
            self._spellings[value] = spelling(value)
        return self._spellings[value]


class Prompt:
    """One walk through a model's input. Words said twice need two steps to hold them."""

    def __init__(self, history: History) -> None:
        self._history = history
        self._met: Counter[_Key] = Counter()
        self._next: Counter[_Key] = Counter()
        self._latest = 0
        self.steps: set[int] = set()

    def holds(self, piece: Piece) -> bool:
        keys = self._history.keys(piece)
        for key in keys:
            self._met[key] += 1
        if isinstance(piece, Result) and self._history.awaits(piece):
            return False
        for key in keys:
            holders = self._history.holders.get(key, [])
            if self._met[key] <= len(holders):
                place = max(self._next[key], bisect_left(holders, self._latest))
                self._next[key] = place + 1
                self._latest = holders[min(place, len(holders) - 1)]
                self.steps.add(self._latest)
                return True
        return False

    def ranges(self, before: int) -> list[dict[str, int]]:
        ranges: list[dict[str, int]] = []
        for step in sorted(step for step in self.steps if step < before):
            if ranges and ranges[-1]["last"] == step - 1:
                ranges[-1]["last"] = step
            else:
                ranges.append({"first": step, "last": step})
        return ranges


def spelling(value: object) -> str:
    """The same for a value and for any JSON text of it."""
    value = unwrapped(value) or ""
    return value.strip() if isinstance(value, str) else json.dumps(value, sort_keys=True)
