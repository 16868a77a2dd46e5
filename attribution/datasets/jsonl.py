"""Our own gold lines."""

from collections.abc import Iterable
from pathlib import Path

from attribution.about import About
from attribution.datasets.dataset_format import DatasetFormat, Written
from attribution.formats import dump_line
from attribution.labels import GoldLog


def _write(logs: Iterable[GoldLog], about: About, path: Path) -> Written:
    count = 0
    with path.open("wb") as file:
        for log in logs:
            file.write(dump_line(log))
            count += 1
    return Written(logs=count)


FORMAT = DatasetFormat(
    name="jsonl",
    label="JSON Lines",
    description="Every log with all of its labels, which another installation can import.",
    suffix=".jsonl",
    media_type="application/jsonl",
    write=_write,
)
