"""The data files: JSON Lines, one a split, which need no Arrow to write."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from attribution.datasets.huggingface.respelling import Respelling, cautions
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
            file.stream.close()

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
        return list(cautions([file.respelling for file in self._files.values()]))


class _File:
    def __init__(self, path: Path) -> None:
        self.logs = self.size = 0
        self.digest = hashlib.sha256()
        self.respelling = Respelling()
        self.stream = path.open("wb")

    def add(self, row: dict[str, Any]) -> None:
        line = json_line(row)
        self.stream.write(line)
        self.digest.update(line)
        self.respelling.add(row, len(line))
        self.logs += 1
        self.size += len(line)
