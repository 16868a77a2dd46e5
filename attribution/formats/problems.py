"""What a reader has to say about its input."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal

from attribution.credentials import mask_text
from attribution.formats.text import clean_text
from attribution.values import Value


class Problem(Value):
    """An error means that input was refused. A warning means that the reading went on."""

    severity: Literal["error", "warning"]
    file: str
    place: str = ""
    cause: str

    def __str__(self) -> str:
        return ": ".join(part for part in (self.file, self.place, self.cause) if part)


def error(file: str, cause: str, place: str = "") -> Problem:
    return Problem(severity="error", file=clean_text(file), place=place, cause=clean_text(cause))


def warning(file: str, cause: str, place: str = "") -> Problem:
    return Problem(severity="warning", file=clean_text(file), place=place, cause=clean_text(cause))


class Refusal(Exception):
    """Ends the reading of one value or one file. Whoever knows the file makes it a Problem."""

    def __init__(self, cause: str, place: str = "") -> None:
        super().__init__(cause)
        self.cause = cause
        self.place = place


class Notes:
    """One file's warnings, each said once however often it applies."""

    _MOST_CAUSES = 50

    def __init__(self, file: str) -> None:
        self._file = file
        self._first_places: dict[str, str] = {}
        self._counts: Counter[str] = Counter()

    def add(self, cause: str, place: str = "") -> None:
        if cause not in self._counts and len(self._counts) >= self._MOST_CAUSES:
            cause = "there are further warnings, which are not listed"
        self._first_places.setdefault(cause, place)
        self._counts[cause] += 1

    def warnings(self) -> Iterator[Problem]:
        for cause, place in self._first_places.items():
            more = self._counts[cause] - 1
            places = f"{place} and {more:,} more" if place and more else place
            yield warning(self._file, cause, places)


def quoted(value: object) -> str:
    """A value from a file, short enough for a message."""
    text = mask_text(clean_text(str(value))[:1000])
    return f'"{text}"' if len(text) <= 80 else f'"{text[:77]}..."'


def listed(names: Sequence[str], most: int = 6) -> str:
    shown = ", ".join(quoted(name) for name in names[:most])
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"
