"""The values in a text, such as amounts, dates and codes, with the words that say what they are."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_VALUE = re.compile(
    r"(?<![\w.,])(?:\d{4}-\d\d-\d\d|[A-Z]{1,5}-?\d{2,12}[A-Z]{0,3}\b"
    r"|\d{1,3}(?:,\d{3}){1,6}(?!\d)(?:\.\d{1,20})?|\d{1,30}(?:[.:]\d{1,20}){0,3})(?!\d)"
)
_WORD = re.compile(r"[^\W\d_]+")
_UNIT = re.compile(r"[ \-]?(%|°?[^\W\d_]{1,20})")
_CLAUSE_END = re.compile(r"[.!?,;] |[\n\d]")
_LIST_MARK = re.compile(r"[.)] ")
_SIGNS = {"$": "usd", "€": "eur", "£": "gbp", "¥": "jpy"}
_FILLERS = frozenset(
    _WORD.findall(
        "a an the of is are was were be been to for in on at by with and or as it its this that "
        "these those from about than then please we you i our your my their has have had will "
        "would should must can s not no if so do does what which who how me us they there"
    )
)
_COUNTERS = frozenset(_WORD.findall("step round attempt turn try line page item option part retry"))


class Figure(NamedTuple):
    value: str
    """1,500.0 is 1500."""
    step: int | None
    """None in the task."""
    text: str
    start: int
    end: int

    @property
    def written(self) -> str:
        return self.text[self.start : self.end]

    @property
    def label(self) -> str:
        """The telling word before it, in its clause."""
        before = _CLAUSE_END.split(self.text[max(self.start - 40, 0) : self.start])[-1]
        return next(reversed(telling_words(before)), "")

    @property
    def unit(self) -> str:
        if sign := _SIGNS.get(self.text[self.start - 1 : self.start]):
            return sign
        unit = found[1].casefold() if (found := _UNIT.match(self.text, self.end)) else ""
        return "" if unit in _FILLERS else unit

    @property
    def counts_steps(self) -> bool:
        """It numbers a list or a try, and so states nothing."""
        first = not self.text[max(self.start - 4, 0) : self.start].rpartition("\n")[2].strip()
        listed = first and len(self.value) < 3 and _LIST_MARK.match(self.text, self.end)
        return bool(listed) or self.label in _COUNTERS


def figures_in(text: str, step: int | None) -> Iterator[Figure]:
    for found in _VALUE.finditer(text):
        yield Figure(_plain(found[0]), step, text, *found.span())


def values_in(text: str) -> set[str]:
    return {_plain(each) for each in set(_VALUE.findall(text))}


def telling_words(text: str) -> list[str]:
    return [word for word in _WORD.findall(text.casefold()) if word not in _FILLERS]


def _plain(value: str) -> str:
    value = value.replace(",", "")
    return value.rstrip("0").rstrip(".") if value.count(".") == 1 else value
