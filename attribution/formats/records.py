"""Streams the values of a JSON file: one a line, the items of an array, or one after another."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise

from attribution.formats.decoding import split_lines
from attribution.formats.json_values import Parser
from attribution.formats.limits import Limits
from attribution.formats.problems import Notes, Refusal
from attribution.formats.scanning import BETWEEN, HOLDER, PADDING, Record, Scanner

__all__ = ["Record", "looks_like_json", "read_records"]

_OPENING = re.compile(rf'{PADDING}(?:(?P<array>\[)\s*(?:[\[\]{{"]|\Z)|\{{)')
_LINES_TO_DECIDE = 20
_CHARS_TO_DECIDE = 2**15
_MOST_BAD_LINES = 1_000
_MOST_EMPTY_LINES = 100_000


def looks_like_json(head: str) -> bool:
    return _OPENING.match(head) is not None


def read_records(
    head: str, chunks: Iterator[str], limits: Limits, notes: Notes
) -> Iterator[Record | Refusal]:
    """A bad line is yielded as a Refusal. In an array or a document it also ends the reading."""
    opening = _OPENING.match(head)
    if not (opening and opening["array"]):
        first_lines, chunks = _peek(chunks, limits.log_bytes)
        overlong = bool(first_lines) and len(first_lines[0]) > limits.log_bytes
        if _is_json_lines(first_lines) and not (overlong and HOLDER.search(head)):
            return _read_lines(chunks, limits, notes)
    return Scanner(chunks, Parser(limits), limits, notes).records()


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
    return [line.rstrip() for line in lines if not BETWEEN.fullmatch(line)], chain(taken, chunks)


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
            for record in Scanner(iter([line]), parser, limits, notes, number).records():
                if isinstance(record, Refusal):
                    bad_in_a_row += 1
                else:
                    bad_in_a_row, last_value_at = 0, number
                yield record
        if bad_in_a_row >= _MOST_BAD_LINES or number - last_value_at >= _MOST_EMPTY_LINES:
            cause = f"{number - last_value_at:,} lines in a row hold no JSON; the rest was not read"
            raise Refusal(cause, f"line {number}")
