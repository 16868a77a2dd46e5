"""Where the libraries that read a data file will change its text.

Both guess a column's type from its values before they apply the declared one. JSON Lines has no
way to forbid that, so it is found out and said.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Any

_DATASETS_CHUNK_BYTES = 10 * 2**20
_DATE = re.compile(r"\d{4}-\d\d-\d\d([T ]\d\d(:\d\d){0,2}(Z|[+-]\d\d(:?\d\d)?)?)?")
_NUMBER = re.compile(r"\s*[+-]?(\d+(\.\d*)?|\.\d+)([eE][+-]?\d+)?\s*")
_PLAIN_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,14}")


class Respelling:
    """Watches the rows of one file."""

    def __init__(self) -> None:
        self._dates: set[str] = set()
        self._only_dates: dict[str, bool] = {}
        self._chunk_bytes = 0
        self._only_numbers: dict[str, bool] = {}
        self._not_integers: set[str] = set()

    def add(self, row: dict[str, Any], size: int) -> None:
        for column, text in _texts(row, ""):
            if self._only_dates.get(column, True):
                self._only_dates[column] = bool(_DATE.fullmatch(text))
        self._chunk_bytes += size
        if self._chunk_bytes > _DATASETS_CHUNK_BYTES:
            self._dates, self._only_dates, self._chunk_bytes = self.as_dates(), {}, 0
        for column, value in row.items():
            if isinstance(value, str) and self._only_numbers.get(column, True):
                self._only_numbers[column] = bool(_NUMBER.fullmatch(value))
            if not (isinstance(value, str) and _PLAIN_INTEGER.fullmatch(value)):
                self._not_integers.add(column)

    def as_dates(self) -> set[str]:
        """Columns at any depth that hold only dates in some chunk that `datasets` reads."""
        return self._dates | {column for column, only in self._only_dates.items() if only}

    def as_numbers(self) -> set[str]:
        """Top columns that hold only numbers, which pandas under mlcroissant spells anew."""
        return self._not_integers & {column for column, only in self._only_numbers.items() if only}


def cautions(files: Sequence[Respelling]) -> Iterator[str]:
    if columns := sorted({column for file in files for column in file.as_dates()}):
        yield (
            f"The datasets library takes some values of {', '.join(columns)} for dates, and "
            "spells them as YYYY-MM-DD hh:mm:ss in UTC. The data files hold the exact text."
        )
    if columns := sorted({column for file in files for column in file.as_numbers()}):
        yield (
            f"mlcroissant takes the values of {', '.join(columns)} for numbers, and may spell "
            "007 as 7 or 42 as 42.0. The data files hold the exact text."
        )


def _texts(value: Any, column: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, str):
        yield column, value
    elif isinstance(value, dict):
        for name, inner in value.items():
            yield from _texts(inner, f"{column}.{name}" if column else name)
    elif isinstance(value, list):
        for inner in value:
            yield from _texts(inner, column)
