"""A label sheet with one row a mark."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from attribution.about import About
from attribution.datasets.dataset_format import NO_ANNOTATORS, DatasetFormat, Written
from attribution.formats.exact_cells import write_exact
from attribution.formats.limits import DEFAULT_LIMITS
from attribution.formats.sheet_columns import DERIVED
from attribution.formats.spreadsheet import Cell, csv_lines
from attribution.labels import GoldLog, GoldStep, Perspective

_TEXTS = ("category", "reason", "ideal_action", "quote")
_HEADER = ("log", "annotator", "step", *_TEXTS, "decisive", *DERIVED, "exact")


def _write(logs: Iterable[GoldLog], about: About, path: Path) -> Written:
    has_rows: Counter[bool] = Counter()

    def rows() -> Iterator[list[Cell]]:
        for log in logs:
            has_rows[bool(log.annotators)] += 1
            for row in _rows(log):
                yield [row.get(column) for column in _HEADER]

    with path.open("wb") as file:
        file.writelines(csv_lines(_HEADER, rows()))
    too_large = (
        f"The sheet is larger than {DEFAULT_LIMITS.describe('log_bytes')}. "
        "To import it, raise that limit or use JSON Lines."
    )
    return Written(
        logs=has_rows[True],
        left_out={NO_ANNOTATORS: has_rows[False]} if has_rows[False] else {},
        warnings=(too_large,) if path.stat().st_size > DEFAULT_LIMITS.log_bytes else (),
    )


def _rows(log: GoldLog) -> Iterator[dict[str, Cell]]:
    marked = set()
    for entry in log.gold:
        for view in entry.perspectives:
            marked.add(view.annotator)
            texts = {column: getattr(view, column) for column in _TEXTS}
            yield _row(log, view.annotator, texts) | _mark(entry, view)
    for annotator in log.annotators:
        if annotator not in marked:
            yield _row(log, annotator, {})


def _row(log: GoldLog, annotator: str, texts: dict[str, str]) -> dict[str, Cell]:
    imported = {"log": log.id, "annotator": annotator, **texts}
    reading = next((each for each in log.readings if each.annotator == annotator), None)
    return {
        **imported,
        "annotators": len(log.annotators),
        "split": log.split,
        "partition": log.partition,
        "task_id": log.task_id,
        "guidelines_version": reading.guidelines_version if reading else None,
        "revised_on_request": _truth(reading.revised_on_request) if reading else None,
        "exact": write_exact(imported),
    }


def _mark(entry: GoldStep, view: Perspective) -> dict[str, Cell]:
    return {
        "step": entry.step,
        "decisive": _truth(view.decisive),
        "agent": entry.agent,
        "votes": entry.votes,
        "consensus": entry.consensus,
        "rank": entry.rank,
        "merged_reason": entry.reason,
        "merged_ideal_action": entry.ideal_action,
        "merge_method": entry.merge.method,
        "merge_model": entry.merge.model,
        "review": entry.review,
    }


def _truth(value: bool) -> str:
    return "true" if value else "false"


FORMAT = DatasetFormat(
    name="csv",
    label="CSV",
    description="One row for each annotator's mark, for a spreadsheet or to import again.",
    suffix=".csv",
    media_type="text/csv",
    write=_write,
)
