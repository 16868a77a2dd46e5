"""Streams the values of a JSON file: one a line, the items of an array, or one after another."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import Any

from attribution.formats.decoding import split_lines
from attribution.formats.json_values import Parser, explain, is_cut_short
from attribution.formats.limits import Limits
from attribution.formats.problems import Notes, Refusal

# Between values: space, the byte-order marks of joined files, Markdown fences and comment lines.
_PADDING = r"(?:[\s\ufeff\x1a\x1e]++|```\w*|//[^\n]*)*+"
_BETWEEN = re.compile(rf"{_PADDING}(?:,{_PADDING})*+")
_OPENING = re.compile(rf'{_PADDING}(?:(?P<array>\[)\s*(?:[\[\]{{"]|\Z)|\{{)')
_LINES_TO_DECIDE = 20
_CHARS_TO_DECIDE = 2**15
_MOST_BAD_LINES = 1_000
_MOST_EMPTY_LINES = 100_000


@dataclass(frozen=True)
class Record:
    value: Any
    place: str


def looks_like_json(head: str) -> bool:
    return _OPENING.match(head) is not None


def read_records(
    head: str, chunks: Iterator[str], limits: Limits, notes: Notes
) -> Iterator[Record | Refusal]:
    """A bad line is yielded as a Refusal. In an array or a document it also ends the reading."""
    opening = _OPENING.match(head)
    if not (opening and opening["array"]):
        first_lines, chunks = _peek(chunks, limits.log_bytes)
        if _is_json_lines(first_lines):
            return _read_lines(chunks, limits, notes)
    return _Scanner(chunks, Parser(limits), limits, notes).records()


def _peek(chunks: Iterator[str], most_chars: int) -> tuple[list[str], Iterator[str]]:
    taken: list[str] = []
    length = line_ends = 0
    for chunk in chunks:
        taken.append(chunk)
        length += len(chunk)
        line_ends += chunk.count("\n")
        if length > most_chars or (line_ends > 1 and length > _CHARS_TO_DECIDE):
            break
    lines = "".join(taken).split("\n", _LINES_TO_DECIDE)[:_LINES_TO_DECIDE]
    return [line.rstrip() for line in lines if not _BETWEEN.fullmatch(line)], chain(taken, chunks)


def _is_json_lines(lines: list[str]) -> bool:
    """Whether lines stand alone, even if the first is broken."""
    if len(lines) < 2:
        return True
    first, *others = lines
    if _is_whole_object(first):
        return True
    if first.strip() in ("{", "["):
        return False
    # Inside a larger value an object is followed by a comma or a bracket, never by an object.
    if len(others) == 1:
        return _is_whole_object(others[0])
    return any(
        line.endswith("}") and after.startswith("{") and _is_whole_object(line)
        for line, after in pairwise(others)
    )


def _is_whole_object(line: str) -> bool:
    try:
        return isinstance(json.loads(line.rstrip(","), strict=False, parse_int=str), dict)
    except (ValueError, RecursionError):
        return False


def _read_lines(chunks: Iterable[str], limits: Limits, notes: Notes) -> Iterator[Record | Refusal]:
    parser = Parser(limits)
    bad_in_a_row = last_value_at = 0
    for number, line in enumerate(split_lines(chunks, limits), 1):
        if isinstance(line, Refusal):
            yield line
        elif line:
            for record in _Scanner(iter([line]), parser, limits, notes, number).records():
                if isinstance(record, Refusal):
                    bad_in_a_row += 1
                else:
                    bad_in_a_row, last_value_at = 0, number
                yield record
        if bad_in_a_row >= _MOST_BAD_LINES or number - last_value_at >= _MOST_EMPTY_LINES:
            cause = f"{number - last_value_at:,} lines in a row hold no JSON; the rest was not read"
            raise Refusal(cause, f"line {number}")


def _too_large(limits: Limits, place: str) -> Refusal:
    return Refusal(f"is larger than {limits.describe('log_bytes')}", place)


class _Scanner:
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
                    item = 0
                    self._advance(self._at + 1)
                elif sign == "]" and item is not None:
                    item = None
                    self._advance(self._at + 1)
                elif item is None:
                    yield self._record(f"line {self._line}")
                else:
                    item += 1
                    yield self._record(f"line {self._line}, item {item}")
            if item is not None:
                raise Refusal("the array is not closed: the file is cut short", self._here())
        except Refusal as refusal:
            unread = (
                "" if item is None or "cut short" in refusal.cause else "; the rest was not read"
            )
            yield Refusal(refusal.cause + unread, refusal.place)

    def _next_sign(self) -> str:
        while True:
            between = _BETWEEN.match(self._text, self._at)
            end = between.end() if between else self._at
            # Close to the end of the text, a fence or a comment may be only half there.
            if len(self._text) - end < 3 and self._take_more():
                continue
            self._advance(end)
            return self._text[end : end + 1]

    def _record(self, place: str) -> Record | Refusal:
        value, end = self._parse(place)
        size = end - self._at
        if size > self._limits.log_bytes / 4:  # only then can UTF-8 be too long
            size = len(self._text[self._at : end].encode("utf-8", "replace"))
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
                raise Refusal(refusal.cause, place) from None
            except json.JSONDecodeError as failure:
                if not (is_cut_short(failure) and self._take_more()):
                    self._advance(failure.pos)
                    raise Refusal(explain(failure), self._here()) from None

    def _take_more(self) -> bool:
        """Doubles the text in hand, so that a long value is parsed only a few times."""
        held = len(self._text) - self._at
        if held > self._limits.log_bytes:
            raise _too_large(self._limits, f"line {self._line}")
        wanted = min(held, self._limits.log_bytes - held)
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
