"""The column `exact`, by which our own sheets keep texts that a sheet would change.

A formula gets an apostrophe, and reading tidies spaces and line ends. Undoing that by rule would
change other people's sheets, so such a row also carries the true texts, as a JSON object.
"""

import re
from collections.abc import Mapping

import orjson

from attribution.formats.problems import Refusal
from attribution.formats.spelling import tidy_name
from attribution.formats.spreadsheet import inert
from attribution.formats.text import clean_text

SPREADSHEET_ERROR = re.compile(r"#(N/A|REF!|VALUE!|NAME\?|DIV/0!|NUM!|NULL!)")

_NAMES = ("log", "annotator", "category")


def tidy_cell(text: str) -> str:
    return "" if text.isspace() else text.strip(" \t\n")


def write_exact(cells: Mapping[str, str]) -> str:
    """Empty if every cell will be read as it is."""
    changed = {
        column: text
        for column, text in cells.items()
        if _as_read(inert(text)) != text
        or (column in _NAMES and (tidy_name(text) != text or SPREADSHEET_ERROR.fullmatch(text)))
    }
    return orjson.dumps(changed).decode() if changed else ""


def read_exact(cells: Mapping[str, str]) -> dict[str, str]:
    """The true text of each cell that has one and has not been edited since."""
    written = cells.get("exact", "").strip()
    if not written.startswith("{"):  # someone else's column of that name
        return {}
    try:
        texts = orjson.loads(written)
    except orjson.JSONDecodeError:
        raise Refusal("is damaged; empty it to use the row's other cells as they are") from None
    return {
        column: clean_text(text)
        for column, text in texts.items()
        if isinstance(text, str)
        and column in cells
        # Some spreadsheets drop the apostrophe when they save.
        and _as_read(cells[column]) in (_as_read(inert(text)), _as_read(text))
    }


def _as_read(text: str) -> str:
    return tidy_cell(text.replace("\r\n", "\n").replace("\r", "\n"))
