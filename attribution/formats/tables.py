"""Rows of text from CSV, TSV and the like."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from attribution.formats.problems import Refusal

SEPARATORS = ",;\t|"


@dataclass(frozen=True)
class Row:
    number: int
    """As a spreadsheet shows it, from 1."""
    cells: list[str]


def split_rows(text: str, separator: str) -> Iterator[Row]:
    """Rows that end in \\n.

    The csv module either refuses a space after a closing quote, or lets a quote that is never
    closed swallow the following rows. Its limit on a cell is also global to the process.
    """
    end = rf"(?P<end>[{separator}\n]|\Z)"
    cell_pattern = re.compile(
        rf' *+(?:"(?P<quoted>(?:[^"]++|"")*+)" *+'
        # An unquoted cell may begin with a quotation, if that closes inside the cell.
        rf'|(?P<plain>(?:"[^"{separator}\n]*+"|(?!"))[^{separator}\n]*+)){end}'
    )
    at, number = 0, 1
    cells: list[str] = []
    while at < len(text) or cells:
        found = cell_pattern.match(text, at)
        if found is None:
            raise Refusal(
                'a quote (") is not closed, or one inside the cell is not doubled',
                f"row {number}, column {len(cells) + 1}",
            )
        plain = found["plain"]
        cells.append(found["quoted"].replace('""', '"') if plain is None else plain)
        at = found.end()
        if found["end"] != separator:
            yield Row(number, cells)
            number, cells = number + 1, []
