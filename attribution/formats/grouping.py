"""Sorting the records of one file into logs, when they come interleaved and the file is large."""

import json
import sqlite3
from collections.abc import Iterator
from typing import Any, Self

from attribution.formats.limits import Limits
from attribution.formats.problems import Refusal


class Groups:
    """Holds JSON values by key in a temporary file, so that only one log is ever in memory."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._groups: dict[str, tuple[int, int]] = {}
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
        number, size = self._groups.get(key, (len(self._groups), 0))
        if size <= self._limits.log_bytes:
            text = json.dumps(item, ensure_ascii=False, separators=(",", ":"))
            self._groups[key] = number, size + len(text.encode())
            self._store.execute("insert into items values (?, ?)", (number, text))

    def __iter__(self) -> Iterator[tuple[str, list[Any] | Refusal]]:
        """Keys and items in the order in which they came. A group that is too large is refused."""
        for key, (number, size) in self._groups.items():
            if size > self._limits.log_bytes:
                yield key, Refusal(f"is larger than {self._limits.describe('log_bytes')}")
                continue
            query = "select item from items where owner = ? order by rowid"
            yield key, [json.loads(text) for (text,) in self._store.execute(query, (number,))]
