"""Labels that a harness wrote into its events. They become references, wherever they stand."""

import re
from collections.abc import Iterable
from typing import Any

from attribution.formats.digging import name_in, text_in
from attribution.formats.fields import Note
from attribution.formats.references import LABEL_FIELDS, reference_in
from attribution.formats.spelling import plain_key, says_nothing

Label = tuple[str, Any]

_ALWAYS = r"mistake_\w+|gold\w*|labels?|failure_attribution"
_IN_WORK = re.compile(_ALWAYS)
# An agent may well call its own work a solution, or list its references.
_IN_SETTING = re.compile(rf"{_ALWAYS}|references?|(?:reference_)?solutions?")


def unlabelled(value: Any, found: list[Label], *, is_work: bool, spare: Iterable[str] = ()) -> Any:
    """The value without its labels, which join `found`. Its fields in `spare` are not searched."""
    if isinstance(value, list):
        return [unlabelled(item, found, is_work=is_work) for item in value]
    if not isinstance(value, dict):
        return value
    kept = {}
    for key, item in value.items():
        name = plain_key(key)
        if (_IN_WORK if is_work else _IN_SETTING).fullmatch(name):
            found.append((name, item))
        else:
            kept[key] = item if name in spare else unlabelled(item, found, is_work=is_work)
    return kept


def references_of(labels: Iterable[Label], note: Note) -> list[dict[str, Any]]:
    """The first of each of the usual fields make one reference, and any other label its own."""
    usual: dict[str, Any] = {}
    others: dict[tuple[str, str], None] = {}
    for name, value in labels:
        if says_nothing(value):
            continue
        if not name.startswith("mistake_"):
            note("a field named like a label went to the references, which annotators do not see")
        if name not in LABEL_FIELDS or usual.setdefault(name, value) != value:
            others[name_in(name), text_in(value)] = None
    rest = ({"category": name, "reason": text} for name, text in others)
    return [*filter(None, [reference_in(usual, note)]), *rest]
