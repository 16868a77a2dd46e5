"""Checking that quoted words are really in the log."""

import re
import unicodedata

from attribution.findings import Quotation
from attribution.methods.blinding import Case
from attribution.methods.excerpts import texts_of

_GAP = re.compile(r"\[…\]|\[\.\.\.\]|\.\.\.")
_QUOTATION_MARKS = str.maketrans("‘’“”", "''\"\"")
_SHORTEST = 4
"""A few letters are in any step, so they show nothing."""


def quotation(case: Case, step: int, text: str) -> Quotation:
    """Case, spacing and the style of quotation marks may differ, and "…" may skip words."""
    texts = texts_of(case.steps[step]).values() if 0 <= step < len(case.steps) else ()
    parts = [part for each in _GAP.split(_plain(text)) if (part := each.strip(" \"'"))]
    telling = max(map(len, parts), default=0) >= _SHORTEST
    whole = _plain(text).strip(" \"'")
    found = any(
        (whole and whole == each) or (telling and _in_order(parts, each))
        for each in map(_plain, texts)
    )
    return Quotation(step=step, text=text.strip(), found=found)


def _plain(text: str) -> str:
    folded = unicodedata.normalize("NFKC", text).translate(_QUOTATION_MARKS).casefold()
    return " ".join(folded.split())


def _in_order(parts: list[str], text: str) -> bool:
    place = 0
    for part in parts:
        if (place := text.find(part, place)) < 0:
            return False
        place += len(part)
    return True
