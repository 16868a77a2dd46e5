"""Rows of text from xlsx."""

import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from typing import IO, Any

from attribution.formats.limits import Limits
from attribution.formats.problems import Refusal
from attribution.formats.tables import Row
from attribution.formats.text import clean_text

_MOST_ROWS = 2**20  # Excel's own


def is_workbook(stream: IO[bytes]) -> bool:
    return any(name.startswith("xl/") for name in zipfile.ZipFile(stream).namelist())


def read_workbook(stream: IO[bytes], limits: Limits) -> dict[str, list[Row]]:
    """The rows that hold anything, by worksheet."""
    import openpyxl

    unpacked = sum(member.file_size for member in zipfile.ZipFile(stream).infolist())
    if unpacked > limits.unpacked_bytes:
        raise Refusal(f"unpacks to more than {limits.describe('unpacked_bytes')}")
    if unpacked > limits.log_bytes:
        raise Refusal(f"unpacks to more than {limits.describe('log_bytes')}; save it as CSV")
    try:
        with (
            warnings.catch_warnings(action="ignore"),  # about styles and extensions
            closing(openpyxl.load_workbook(stream, read_only=True, data_only=True)) as values,
            closing(openpyxl.load_workbook(stream, read_only=True)) as formulas,
        ):
            return {
                clean_text(sheet.title): list(_rows(sheet, formulas[sheet.title]))
                for sheet in values.worksheets
            }
    except Exception as failure:  # openpyxl has no one error for a damaged file
        raise Refusal("the workbook is damaged; save it again, or as CSV") from failure


def _rows(values: Any, formulas: Any) -> Iterator[Row]:
    # Some programs declare a smaller sheet than they write.
    values.reset_dimensions()
    formulas.reset_dimensions()
    rows = zip(
        values.iter_rows(values_only=True), formulas.iter_rows(values_only=True), strict=True
    )
    for number, (computed, typed) in enumerate(islice(rows, _MOST_ROWS), 1):
        cells = [_text(*pair) for pair in zip(computed, typed, strict=True)]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield Row(number, cells)


def _text(computed: object, typed: object) -> str:
    # Text that begins with = is stored as a formula, which has no value or fails.
    value = typed if computed in (None, "#NAME?") else computed
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    text = "" if value is None else str(value)
    return clean_text(text.replace("_x000D_", "\r").replace("\r\n", "\n").replace("\r", "\n"))
