"""Finds a label sheet's header."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

from attribution.formats.spelling import plain_key
from attribution.formats.tables import Row

REQUIRED = ("log", "annotator", "step")
OPTIONAL = ("failure", "category", "reason", "ideal_action", "quote", "decisive", "exact")
DERIVED = (
    *("agent", "votes", "annotators", "consensus", "rank", "merged_reason", "merged_ideal_action"),
    *("merge_method", "merge_model", "review", "split", "partition", "task_id"),
    *("guidelines_version", "revised_on_request"),
)
"""What our export says beside the marks. Reading passes over them."""

_ROWS_SEARCHED = 50
_COLUMNS = {
    **{name: name for name in (*REQUIRED, *OPTIONAL)},
    "log_id": "log",
    "annotator_id": "annotator",
    "annotator_name": "annotator",
    "step_number": "step",
    "step_index": "step",
    "idealaction": "ideal_action",
    "is_failure": "failure",
    # MP-Bench's names
    "fail_annotation": "failure",
    "fail_category": "category",
    "fail_reason": "reason",
}


@dataclass(frozen=True)
class Header:
    row: Row
    columns: list[str | None]
    """Our name for each cell of the row, where we know it."""

    @property
    def missing(self) -> list[str]:
        return [name for name in REQUIRED if name not in self.columns]


def header_of(row: Row) -> Header:
    return Header(row, [_COLUMNS.get(plain_key(cell)) for cell in row.cells])


def find_header(rows: Iterable[Row]) -> Header | None:
    """The row near the top that is most like a header, if any names two of our columns."""
    best = None
    for header in map(header_of, islice(rows, _ROWS_SEARCHED)):
        if not header.missing:
            return header
        known = set(header.columns) - {None}
        if len(known) > 1 and (best is None or len(header.missing) < len(best.missing)):
            best = header
    return best
