"""A table with one row a gold step."""

from collections import Counter
from collections.abc import Iterable, Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import orjson

from attribution.about import About
from attribution.datasets.dataset_format import NO_MARKS, DatasetFormat, MissingExtra, Written
from attribution.datasets.shapes import Shape, columns_of
from attribution.datasets.turns import step_text
from attribution.labels import GoldLog, GoldStep

_BYTES_A_ROW_GROUP = 2**22
_OF_THE_LOG = (
    *("split", "partition", "task_id", "task", "expected_answer", "final_answer"),
    *("annotators", "readings"),
)


def _require() -> None:
    if find_spec("pyarrow") is None:
        raise MissingExtra(
            "Parquet needs the parquet extra. In Rashomon's source folder, run: "
            "pip install '.[parquet]'"
        )


def _write(logs: Iterable[GoldLog], about: About, path: Path) -> Written:
    _require()
    import pyarrow
    import pyarrow.parquet

    of_a_log = columns_of(GoldLog)
    columns: dict[str, Shape] = {
        "log": "string",
        **columns_of(GoldStep),
        "content": "string",
        "step_count": "int64",
        **{name: of_a_log[name] for name in _OF_THE_LOG},
    }
    schema = pyarrow.schema(_arrow_type(columns))
    has_rows: Counter[bool] = Counter()
    with path.open("wb") as file, pyarrow.parquet.ParquetWriter(file, schema) as writer:
        for group in _row_groups(logs, has_rows):
            writer.write_table(pyarrow.Table.from_pylist(group, schema))
    left_out = {NO_MARKS: has_rows[False]} if has_rows[False] else {}
    return Written(logs=has_rows[True], left_out=left_out)


def _arrow_type(shape: Shape) -> Any:
    import pyarrow

    if isinstance(shape, dict):
        return pyarrow.struct([(name, _arrow_type(inner)) for name, inner in shape.items()])
    if isinstance(shape, list):
        return pyarrow.list_(_arrow_type(shape[0]))
    return pyarrow.type_for_alias(shape)


def _row_groups(logs: Iterable[GoldLog], has_rows: Counter[bool]) -> Iterator[list[dict[str, Any]]]:
    group: list[dict[str, Any]] = []
    size = 0
    for log in logs:
        has_rows[bool(log.gold)] += 1
        shared = log.model_dump(mode="json", include=set(_OF_THE_LOG))
        for entry in log.gold:
            row = {
                "log": log.id,
                **entry.model_dump(mode="json"),
                "content": step_text(log.steps[entry.step]),
                "step_count": len(log.steps),
                **shared,
            }
            group.append(row)
            size += len(orjson.dumps(row))
            if size >= _BYTES_A_ROW_GROUP:
                yield group
                group, size = [], 0
    if group:
        yield group


FORMAT = DatasetFormat(
    name="parquet",
    label="Parquet",
    description="One row for each gold step, with its perspectives, for pandas, Polars or DuckDB.",
    suffix=".parquet",
    media_type="application/vnd.apache.parquet",
    write=_write,
    require=_require,
)
