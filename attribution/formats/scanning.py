"""Reads JSON values from a stream of text, one at a time."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count, takewhile
from typing import Any

from attribution.formats.json_values import Parser, TooMuch, explain, is_cut_short
from attribution.formats.limits import Limits
from attribution.formats.problems import Notes, Refusal, quoted
from attribution.formats.sources import CHUNK_BYTES

# Between values: space, the byte-order marks of joined files, Markdown fences and comment lines.
PADDING = r"(?:[\s\ufeff\x1a\x1e]++|```\w*|//[^\n]*)*+"
BETWEEN = re.compile(rf"{PADDING}(?:,{PADDING})*+")
# Exports that put all their traces or samples under one key.
_HOLDERS = ("resourceSpans", "resource_spans", "batches", "data", "samples", "simulations")
HOLDER = re.compile(r'"(?:' + "|".join(_HOLDERS) + r')"\s*:\s*\[')
_MOST_FIELDS = 20


@dataclass(frozen=True)
class Record:
    value: Any
    place: str
    array: tuple[int, int] | None = None
    """The line and column at which the outermost array opens, if it is an item of one."""


def _too_large(limits: Limits, place: str) -> Refusal:
    return TooMuch(f"is larger than {limits.describe('log_bytes')}", place)


class Scanner:
    """Reads values from text, holding little more than one of them at a time."""

    def __init__(
        self, chunks: Iterator[str], parser: Parser, limits: Limits, notes: Notes, line: int = 1
    ) -> None:
        self._chunks = chunks
        self._parser = parser
        self._limits = limits
        self._notes = notes
        self._text = ""
        self._at = 0
        self._line = line
        self._column = 1

    def records(self) -> Iterator[Record | Refusal]:
        item: int | None = None  # how many items of an open array have been read
        try:
            while sign := self._next_sign():
                if sign == "[" and item is None:
                    item, opening = 0, (self._line, self._column)
                    self._advance(self._at + 1)
                elif sign == "]" and item is not None:
                    item = None
                    self._advance(self._at + 1)
                elif item is None:
                    yield from self._outermost(f"line {self._line}")
                else:
                    item += 1
                    record = self._record(f"line {self._line}, item {item}")
                    yield replace(record, array=opening) if isinstance(record, Record) else record
            if item is not None:
                raise Refusal("the array is not closed: the file is cut short", self._here())
        except Refusal as refusal:
            unread = (
                "" if item is None or "cut short" in refusal.cause else "; the rest was not read"
            )
            yield Refusal(refusal.cause + unread, refusal.place)

    def _outermost(self, place: str) -> Iterator[Record | Refusal]:
        try:
            value, end = self._parse(place)
        except TooMuch:
            if not self._holds_items():
                raise
        else:
            if self._size(end) <= self._limits.log_bytes or not self._holds_items():
                yield self._taken(value, end, place)
                return
        yield from self._item_by_item(place)

    def _holds_items(self) -> bool:
        start = self._text[self._at : self._at + CHUNK_BYTES]
        return start.startswith("{") and HOLDER.search(start) is not None

    def _item_by_item(self, place: str) -> Iterator[Record | Refusal]:
        """An object too large to hold, as one for each item, with the fields before the items."""
        fields: dict[str, Any] = {}
        self._advance(self._at + 1)
        while self._sign_inside() != "}":
            key = self._value(place)
            if not isinstance(key, str) or self._sign_inside() != ":":
                raise Refusal("not valid JSON: a field's name or colon is missing", self._here())
            self._advance(self._at + 1)
            if self._sign_inside() != "[" or key not in _HOLDERS:
                fields[key] = self._value(place)
                if len(fields) > _MOST_FIELDS:
                    raise _too_large(self._limits, place)
                continue
            self._advance(self._at + 1)
            for item in takewhile(lambda _: self._sign_inside() != "]", count(1)):
                record = self._record(f"line {self._line}, item {item} of {quoted(key)}")
                if isinstance(record, Record):
                    record = Record({**fields, key: [record.value]}, record.place)
                yield record
            self._advance(self._at + 1)
            self._skip_rest(place)
            return
        raise _too_large(self._limits, place)

    def _skip_rest(self, place: str) -> None:
        while (sign := self._sign_inside()) != "}":
            if sign == ":":
                self._advance(self._at + 1)
            else:
                self._value(place)
        self._advance(self._at + 1)

    def _value(self, place: str) -> Any:
        if isinstance(record := self._record(place), Refusal):
            raise record
        return record.value

    def _sign_inside(self) -> str:
        if sign := self._next_sign():
            return sign
        raise Refusal("the object is not closed: the file is cut short", self._here())

    def _next_sign(self) -> str:
        while True:
            between = BETWEEN.match(self._text, self._at)
            end = between.end() if between else self._at
            # Close to the end of the text, a fence or a comment may be only half there.
            if len(self._text) - end < 3 and self._take_more():
                continue
            self._advance(end)
            return self._text[end : end + 1]

    def _record(self, place: str) -> Record | Refusal:
        return self._taken(*self._parse(place), place)

    def _size(self, end: int) -> int:
        if end - self._at <= self._limits.log_bytes / 4:  # even UTF-8 cannot be too long then
            return end - self._at
        return len(self._text[self._at : end].encode("utf-8", "replace"))

    def _taken(self, value: Any, end: int, place: str) -> Record | Refusal:
        size = self._size(end)
        self._advance(end)
        if size > self._limits.log_bytes:
            return _too_large(self._limits, place)
        try:
            value = self._parser.clean(value)
        except Refusal as refusal:
            return Refusal(refusal.cause, place)
        for remark in self._parser.remarks:
            self._notes.add(remark, place)
        return Record(value, place)

    def _parse(self, place: str) -> tuple[Any, int]:
        while True:
            try:
                return self._parser.parse(self._text, self._at)
            except Refusal as refusal:
                raise type(refusal)(refusal.cause, place) from None
            except json.JSONDecodeError as failure:
                if not (is_cut_short(failure) and self._take_more()):
                    self._advance(failure.pos)
                    raise Refusal(explain(failure), self._here()) from None

    def _take_more(self) -> bool:
        """Multiplies the text in hand, so that a long value is parsed only a few times."""
        held = len(self._text) - self._at
        if held > self._limits.log_bytes:
            raise _too_large(self._limits, f"line {self._line}")
        wanted = min(3 * held, self._limits.log_bytes - held)
        parts, added = [self._text[self._at :]], 0
        for chunk in self._chunks:
            parts.append(chunk)
            added += len(chunk)
            if added > wanted:
                break
        if added:
            self._text, self._at = "".join(parts), 0
        return added > 0

    def _advance(self, to: int) -> None:
        if line_ends := self._text.count("\n", self._at, to):
            self._line += line_ends
            self._column = to - self._text.rfind("\n", self._at, to)
        else:
            self._column += to - self._at
        self._at = to

    def _here(self) -> str:
        return f"line {self._line}, column {self._column}"
