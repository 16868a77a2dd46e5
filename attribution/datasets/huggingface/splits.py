"""The data files: JSON Lines, one a split, which need no Arrow to write."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from attribution.datasets.shapes import Shape, columns_of
from attribution.formats.json_columns import as_row
from attribution.formats.writing import json_line
from attribution.labels import GoldLog, Perspective

COLUMNS: dict[str, Shape] = {
    "version": "int64",
    **columns_of(GoldLog),
    "marks": [{"step": "int64", **columns_of(Perspective)}],
}

_STEMS = {"train": "train", "dev": "validation", "test": "test", None: "logs"}
_LOADER_CHUNK_BYTES = 10 * 2**20
_DATE = re.compile(r"\d{4}-\d\d-\d\d([T ]\d\d(:\d\d){0,2}(Z|[+-]\d\d(:?\d\d)?)?)?")


@dataclass(frozen=True)
class Split:
    name: str
    path: str
    logs: int
    size: int
    sha256: str


class SplitWriter:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._files: dict[str, _File] = {}

    def add(self, log: GoldLog) -> None:
        stem = _STEMS[log.partition]
        if stem not in self._files:
            self._files[stem] = _File(self._folder / "data" / f"{stem}.jsonl")
        self._files[stem].add(as_row(log))

    def close(self) -> None:
        for file in self._files.values():
            file.close()

    def splits(self) -> list[Split]:
        """An undivided dataset has only `train`, as is usual on the Hub."""
        rest = "train" if len(self._files) == 1 else "unassigned"
        return [
            Split(
                rest if stem == _STEMS[None] else stem,
                f"data/{stem}.jsonl",
                file.logs,
                file.size,
                file.digest.hexdigest(),
            )
            for stem in _STEMS.values()
            if (file := self._files.get(stem))
        ]

    def cautions(self) -> list[str]:
        columns = sorted({column for file in self._files.values() for column in file.respelt})
        caution = (
            f"The datasets library takes some values of {', '.join(columns)} for dates, and "
            "spells them as YYYY-MM-DD hh:mm:ss in UTC. The data files hold the exact text."
        )
        return [caution] if columns else []


class _File:
    """Also notes where `datasets` will respell text.

    It guesses each column's type from a chunk of the file before it applies the declared schema,
    so a column that holds only dates there goes through a timestamp.
    """

    def __init__(self, path: Path) -> None:
        self.logs = self.size = 0
        self.digest = hashlib.sha256()
        self.respelt: set[str] = set()
        self._stream = path.open("wb")
        self._only_dates: dict[str, bool] = {}
        self._chunk_start = 0

    def add(self, row: dict[str, Any]) -> None:
        line = json_line(row)
        self._stream.write(line)
        self.digest.update(line)
        self.logs += 1
        self.size += len(line)
        for column, text in _texts(row, ""):
            if self._only_dates.get(column, True):
                self._only_dates[column] = bool(_DATE.fullmatch(text))
        if self.size - self._chunk_start > _LOADER_CHUNK_BYTES:
            self._end_chunk()

    def close(self) -> None:
        self._end_chunk()
        self._stream.close()

    def _end_chunk(self) -> None:
        self.respelt.update(column for column, dates in self._only_dates.items() if dates)
        self._only_dates, self._chunk_start = {}, self.size


def _texts(value: Any, column: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, str):
        yield column, value
    elif isinstance(value, dict):
        for name, inner in value.items():
            yield from _texts(inner, f"{column}.{name}" if column else name)
    elif isinstance(value, list):
        for inner in value:
            yield from _texts(inner, column)
