"""Sorting the records of one file into logs, when they come interleaved and the file is large."""

import json
import sqlite3
from collections.abc import Iterator
from typing import Any, Self

from attribution.formats.limits import Limits
from attribution.formats.problems import Refusal

# Small records take many times their text in memory, so bytes alone are no bound.
_RECORDS_A_STEP = 25
_FEWEST_RECORDS = 1000


class Groups:
    """Holds JSON values by key in a temporary file, so that only one log is ever in memory."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._groups: dict[str, tuple[int, int, int]] = {}
        self._most_records = max(limits.steps * _RECORDS_A_STEP, _FEWEST_RECORDS)
        self._store = sqlite3.connect("")  # in memory while it is small, and deleted on closing
        self._store.execute("create table items (owner integer, item text)")
        self._store.execute("create index by_owner on items (owner)")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._store.close()

    def __len__(self) -> int:
        return len(self._groups)

    def add(self, key: str, item: Any) -> None:
        number, size, count = self._groups.get(key, (len(self._groups), 0, 0))
        if size <= self._limits.trace_bytes and count <= self._most_records:
            text = json.dumps(item, ensure_ascii=False, separators=(",", ":"))
            self._groups[key] = number, size + len(text.encode()), count + 1
            self._store.execute("insert into items values (?, ?)", (number, text))

    def __iter__(self) -> Iterator[tuple[str, list[Any] | Refusal]]:
        """Keys and items in the order in which they came. A group that is too large is refused."""
        query = "select item from items where owner = ? order by rowid"
        for key, (number, size, count) in self._groups.items():
            if size > self._limits.trace_bytes:
                yield key, too_much_recorded(self._limits)
            elif count > self._most_records:
                most, limit = self._most_records, self._limits.describe("steps")
                yield key, Refusal(f"has over {most:,} records, too many for {limit}")
            else:
                yield key, [json.loads(text) for (text,) in self._store.execute(query, (number,))]


def too_much_recorded(limits: Limits) -> Refusal:
    return Refusal(f"its raw records are larger than {limits.describe('trace_bytes')}")


def within_log_bytes(fields: dict[str, Any], limits: Limits) -> dict[str, Any]:
    """The fields of a log that was made from records which may have been larger than a log may."""
    size = 0
    parts: list[Any] = [*fields["steps"], {**fields, "steps": []}]
    for value in parts:
        size += len(json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode())
        if size > limits.log_bytes:
            raise Refusal(f"its log is larger than {limits.describe('log_bytes')}")
    return fields
