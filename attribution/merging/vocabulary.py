"""The words of a text in any script, roughly enough to tell a rewording from another text."""

import re
import unicodedata
from itertools import groupby

_SHORTEST_WORD = 4
"""Passes over most function words, in any language, without a list of them."""

_STEM = 4

# Scripts without spaces, or with words of a syllable or two: Thai and Lao, Myanmar, Khmer,
# kana, hanzi and Hangul.
_PAIRED_SCRIPTS = (
    ("\u0e00", "\u0eff"),
    ("\u1000", "\u109f"),
    ("\u1780", "\u17ff"),
    ("\u3040", "\u30ff"),
    ("\u3400", "\u9fff"),
    ("\uac00", "\ud7af"),
)

_LIST_NUMBER = re.compile(r"^ *[0-9]{1,2}[.)] +(?=\S)", re.MULTILINE)
_SENTENCE_END = re.compile(r"(?<=[.!?؟।])\s+|(?<=[。！？])|\n")


def sentences(text: str) -> list[str]:
    return [part for part in _SENTENCE_END.split(text) if part.strip()]


def unnumbered(text: str) -> str:
    """Without the numbering of a list, which a merge need not keep."""
    return _LIST_NUMBER.sub("", text)


def stems(text: str) -> set[str]:
    """The beginning of each longer word, or each pair of characters where words are not spaced."""
    found: set[str] = set()
    for kind, characters in groupby(unicodedata.normalize("NFKC", text).casefold(), _kind):
        run = "".join(characters)
        if kind == "paired":
            found.update(run[start : start + 2] for start in range(max(1, len(run) - 1)))
        elif kind == "word" and len(run) >= _SHORTEST_WORD:
            found.add(run[:_STEM])
    return found


def _kind(character: str) -> str:
    if unicodedata.category(character)[0] not in "LM":
        return "other"
    return "paired" if any(low <= character <= high for low, high in _PAIRED_SCRIPTS) else "word"
