"""Parses one JSON value into data that any database stores."""

import json
import math
from typing import Any

from attribution.formats.decoding import REPLACED
from attribution.formats.limits import Limits
from attribution.formats.problems import Refusal, quoted
from attribution.formats.text import clean_text

_OBJECTS_A_STEP = 100
_FEWEST_OBJECTS = 1_000_000


class TooMuch(Refusal):
    """More than one log may hold."""


class Parser:
    """After each parse, `remarks` holds what had to be changed."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self.remarks: dict[str, None] = {}
        # Small objects take twenty times their text in memory, so bytes alone are no bound.
        self._most_objects = max(limits.steps * _OBJECTS_A_STEP, _FEWEST_OBJECTS)
        self._objects = 0
        # Not strict, since people type real tabs and line breaks inside strings.
        self._decoder = json.JSONDecoder(
            strict=False, parse_int=_integer, object_pairs_hook=self._object
        )

    def parse(self, text: str, start: int) -> tuple[Any, int]:
        """The value at `start`, not yet cleaned, and where it ends."""
        self.remarks, self._objects = {}, 0
        try:
            return self._decoder.raw_decode(text, start)
        except RecursionError:
            raise self._too_deep() from None
        except MemoryError:
            raise TooMuch("holds more values than fit in memory") from None

    def clean(self, value: Any, depth: int = 1) -> Any:
        kind = type(value)
        if kind is str:
            cleaned = clean_text(value)
            if cleaned != value:
                self.remarks[REPLACED] = None
            return cleaned
        if kind is float and not math.isfinite(value):
            self.remarks["NaN or an infinite number was replaced with null"] = None
            return None
        if kind is not dict and kind is not list:
            return value
        if depth > self._limits.json_depth:
            raise self._too_deep()
        if kind is list:
            return [self.clean(item, depth + 1) for item in value]
        for key, item in value.items():
            # Most objects hold only plain text, and need no copy.
            plain = type(item) is str and item.isascii() and key.isascii()
            if not plain or "\x00" in item or "\x00" in key:
                return {self.clean(k): self.clean(each, depth + 1) for k, each in value.items()}
        return value

    def _object(self, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        self._objects += 1
        if self._objects > self._most_objects:
            most, limit = self._most_objects, self._limits.describe("steps")
            raise TooMuch(f"holds over {most:,} JSON objects, too many for {limit}")
        fields = dict(pairs)
        if len(fields) < len(pairs):
            for key, value in pairs:
                if value is not fields[key] and value != fields[key]:
                    self.remarks[f"{quoted(key)} is given twice; the last value was used"] = None
        return fields

    def _too_deep(self) -> Refusal:
        return Refusal(f"the JSON is nested deeper than {self._limits.describe('json_depth')}")


def is_cut_short(failure: json.JSONDecodeError) -> bool:
    """Whether more text could have made the value whole."""
    if failure.msg.startswith("Unterminated string"):
        return True
    rest = failure.doc[failure.pos : failure.pos + 16].rstrip()
    if failure.msg.startswith("Invalid \\u"):
        return len(failure.doc) - failure.pos <= 12
    words = ("true", "false", "null", "NaN", "Infinity", "-Infinity", ".", "e+", "e-", "E+", "E-")
    at_end = not failure.doc[failure.pos + len(rest) :].strip()
    return at_end and any(word.startswith(rest) for word in words)


def explain(failure: json.JSONDecodeError) -> str:
    """Why some text is not JSON, in plain words."""
    found = failure.doc[failure.pos : failure.pos + 1]
    if is_cut_short(failure):
        return "the JSON ends too early: it is cut short, or a bracket or quote is not closed"
    if "trailing comma" in failure.msg or (
        found in ("]", "}") and failure.doc[: failure.pos].rstrip().endswith(",")
    ):
        reason = "a comma stands before a closing bracket"
    elif found in ("'", "“", "”", "‘", "„"):
        reason = 'text needs straight double quotes (")'
    elif found in ("#", "/"):
        reason = "JSON allows no comments"
    elif failure.msg.startswith("Invalid \\"):
        reason = "a backslash must be written twice"
    elif "','" in failure.msg:
        reason = 'a comma or bracket is missing, or a quote inside a text is not written as \\"'
    elif "':'" in failure.msg:
        reason = "a colon is missing"
    elif "property name" in failure.msg:
        reason = "a field's name needs double quotes"
    else:
        reason = "a value is missing, or a text has no double quotes"
    return f"not valid JSON: {reason}"


def _integer(digits: str) -> int | str:
    """Beyond 64 bits a number is kept as text, since JSON libraries refuse or round it."""
    return int(digits) if len(digits) <= 20 and -(2**63) <= int(digits) < 2**64 else digits
