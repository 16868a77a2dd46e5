"""CSV that a spreadsheet opens as it was meant: in UTF-8, and with no text run as a formula."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from attribution.formats.text import clean_text

Cell = str | int | float | None

# Some spreadsheets skip leading space, and East Asian ones take the full-width signs too.
_FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")


def csv_lines(header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> Iterator[bytes]:
    """Text that looks like a formula gets an apostrophe in front. Numbers stay numbers."""
    yield codecs.BOM_UTF8  # without which Excel reads the file in a local code page
    for row in chain([header], rows):
        line = io.StringIO()
        csv.writer(line, quoting=csv.QUOTE_NONNUMERIC).writerow(map(_cell, row))
        yield line.getvalue().encode()


def inert(text: str) -> str:
    return clean_text(f"'{text}" if _FORMULA.match(text) else text)


def _cell(cell: Cell) -> Cell:
    return inert(cell) if isinstance(cell, str) else cell
