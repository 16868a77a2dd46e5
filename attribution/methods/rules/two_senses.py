"""One term was defined in two ways, or one quantity read in two units."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from attribution.methods.rules.figures import figures_in, telling_words
from attribution.methods.rules.hits import BuiltIn, Hit, excerpt, place, quote
from attribution.methods.rules.turns import Story

_DEFINING = re.compile(
    r"\b(?:means|refers to|stands for|is defined as|denotes|to mean|(?:I|we) mean) "
    r"(?!that\b|we\b|I\b|you\b|it\b|there\b)(?P<sense>[^.;\n]{3,120})"
)
_TERM = re.compile(r"([^\W\d_][\w-]{1,30})[\"'”’`*, ]{1,4}(?:here )?$")
_RECONCILING = re.compile(
    r"\b(?:convert|conversion|correction|actually|instead of|rather than|clarif)", re.IGNORECASE
)
_DIMENSIONS = {
    "length": "km kilometer kilometre|mi mile|m meter metre|ft foot feet|cm|mm|inch inche",
    "mass": "kg kilogram kilo|lb pound|g gram|oz ounce|tonne",
    "time": "ms millisecond|sec second|min minute|h hr hour|day|week|month|year",
    "money": "usd dollar|eur euro|gbp|jpy yen|cent",
    "temperature": "°c celsius|°f fahrenheit|kelvin",
    "volume": "l liter litre|ml|gal gallon",
}
_UNITS = {
    spelling + plural: (dimension, unit.split()[0])
    for dimension, units in _DIMENSIONS.items()
    for unit in units.split("|")
    for spelling in unit.split()
    for plural in ("", "s")
    if len(spelling) > 1 or not plural
}


class _Use(NamedTuple):
    term: tuple[str, ...]
    shown: str
    sense: frozenset[str]
    step: int | None
    text: str
    start: int
    end: int


def _find(story: Story) -> Iterator[Hit]:
    first: dict[tuple[str, ...], _Use] = {}
    senses: dict[tuple[str, ...], set[str]] = {}
    texts: list[tuple[int | None, str, bool]] = [(None, story.case.task, False)]
    for turn in story.turns:
        texts += [(turn.number, text, turn.is_own) for text in turn.said]
        texts += [(turn.number, text, False) for text in turn.outputs]
    for step, text, own in texts:
        uses = list(_uses(text, step))
        # Whoever names both senses at once knows that they differ.
        aware = {use.term for use in uses if use.sense & senses.get(use.term, set())}
        blameable = bool(own and uses) and not _RECONCILING.search(text)
        for use in uses:
            earlier = first.setdefault(use.term, use)
            if blameable and step is not None and earlier.step != step and use.term not in aware:
                aware.add(use.term)
                yield _hit(step, earlier, use)
            senses.setdefault(use.term, set()).update(use.sense)


def _uses(text: str, step: int | None) -> Iterator[_Use]:
    for found in _DEFINING.finditer(text):
        term = _TERM.search(text[max(found.start() - 45, 0) : found.start()])
        if term and telling_words(term[1]):
            sense = {word[:5] for word in telling_words(found["sense"])} - {term[1].casefold()[:5]}
            if sense:
                name: tuple[str, ...] = (term[1].casefold(),)
                yield _Use(name, f"“{term[1]}”", frozenset(sense), step, text, *found.span())
    for figure in figures_in(text, step):
        if unit := _UNITS.get(figure.unit):
            # Small numbers meet by chance, so they must also be said of the same thing.
            label = figure.label if len(figure.value) < 3 else "any"
            if label:
                name, span = (figure.value, unit[0], label), (figure.start, figure.end)
                yield _Use(name, figure.written, frozenset({unit[1]}), step, text, *span)


def _hit(step: int, earlier: _Use, later: _Use) -> Hit:
    return Hit(
        step,
        f"{later.shown} is taken in another sense here than in {place(earlier.step)}: "
        f"“{excerpt(earlier.text, earlier.start, earlier.end)}”",
        "Keep to the sense or the unit that was set first, or say that it changes and why.",
        sum((quote(use.step, use.text, use.start, use.end) for use in (earlier, later)), ()),
    )


RULE = BuiltIn(
    "One term in two senses",
    "A term is defined anew, or the same amount is given in another unit, and nobody says so.",
    "Contextual Understanding Error",
    find=_find,
)
