"""Users' patterns. RE2 never backtracks, so a search costs at most the text times the pattern."""

from collections.abc import Sequence
from copy import copy
from functools import lru_cache
from typing import Self

import re2

LONGEST = 500
_MOST_INSTRUCTIONS = 2000
_MOST_WORK = 100_000_000
"""Bytes times instructions, for one search."""
_SEARCHES_A_LOG = 5
"""All of a log's texts together get the work of this many."""


class Pattern:
    """It ignores case, and ^ and $ hold at each line. ValueError says what is wrong with it."""

    def __init__(self, source: str) -> None:
        if len(source) > LONGEST:
            raise ValueError(f"A pattern has at most {LONGEST} characters, not {len(source):,}")
        options = re2.Options()
        options.log_errors, options.case_sensitive = False, False
        options.never_capture, options.max_mem = True, 2 << 20
        try:
            re2.compile(_encoded(source), options)  # alone, so that an error quotes only their text
            self._compiled = re2.compile(b"(?m)" + _encoded(source), options)
        except re2.error as failure:
            cause = failure.args[0]
            cause = cause.decode(errors="replace") if isinstance(cause, bytes) else cause
            lacking = any(each in cause for each in ("perl operator", "escape sequence"))
            hint = ". RE2 has no look-around or back-references" if lacking else ""
            raise ValueError(f"This is no RE2 pattern ({cause}){hint}") from None
        if self._compiled.programsize > _MOST_INSTRUCTIONS:
            raise ValueError("This pattern is too large. Lower its counts, such as {1,500}")
        self._reach: int = _MOST_WORK // self._compiled.programsize

    def for_all(self, texts: Sequence[str]) -> Self:
        """A copy that reads less of the longest, if together they would take too long."""
        sizes = sorted(min(len(_encoded(text)), self._reach) for text in texts)
        left, shared = self._reach * _SEARCHES_A_LOG, copy(self)
        for place, size in enumerate(sizes):
            if size > (share := left // (len(sizes) - place)):
                shared._reach = share
                break
            left -= size
        return shared

    def covers(self, text: str) -> bool:
        """Whether `search` reads all of this text."""
        return len(text) * 4 <= self._reach or len(_encoded(text)) <= self._reach

    def search(self, text: str) -> tuple[int, int] | None:
        """The first match. Of a text that it does not cover, it reads the start and the end."""
        data, half = _encoded(text), self._reach // 2
        whole = len(data) <= self._reach
        for first, last in (
            [(0, len(data))] if whole else [(0, half), (len(data) - half, len(data))]
        ):
            if found := self._compiled.search(data, first, last):
                start, end = (len(data[:place].decode(errors="ignore")) for place in found.span())
                return start, end
        return None


@lru_cache(maxsize=64)
def compiled(source: str) -> Pattern:
    return Pattern(source)


def _encoded(text: str) -> bytes:
    return text.encode(errors="replace")
