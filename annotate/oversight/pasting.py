"""The same text pasted everywhere. Texts stay in here: only their counts leave."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from django.db.models import QuerySet, Window
from django.db.models.functions import RowNumber

from annotate.labeling.models import Annotation
from attribution.values import Value

FEWEST_LOGS = 3
FEWEST_MARKS = 5
LATEST = 500

Marks = Sequence[Mapping[str, Any]]


class SameText(Value):
    marks: int
    """The marks whose reason or ideal action is a pasted text."""
    logs: int
    """The annotations that hold them."""
    compared: int
    """How many of their latest annotations were compared."""


class Texts:
    """What one person wrote in their annotations."""

    def __init__(self, annotations: Iterable[Marks] = ()) -> None:
        self._annotations = [[_texts(mark) for mark in marks] for marks in annotations]
        marks = Counter(text for each in self._annotations for mark in each for text in mark)
        logs = Counter(text for each in self._annotations for text in set().union(*each))
        self._pasted = {
            text
            for text, uses in marks.items()
            if uses >= FEWEST_MARKS or logs[text] >= FEWEST_LOGS
        }

    def pasted_in(self, marks: Marks) -> bool:
        return any(_texts(mark) & self._pasted for mark in marks)

    def sign(self) -> SameText:
        counts = [sum(bool(mark & self._pasted) for mark in each) for each in self._annotations]
        return SameText(marks=sum(counts), logs=sum(map(bool, counts)), compared=len(counts))


def texts_by_member(annotations: QuerySet[Annotation]) -> defaultdict[int, Texts]:
    """From each author's latest submitted annotations among these."""
    place = Window(RowNumber(), partition_by="member", order_by="-submission_id")
    latest = annotations.alias(place=place).filter(place__lte=LATEST).values("pk")
    rows = Annotation.objects.filter(pk__in=latest).values_list("member", "submission__marks")
    written = defaultdict(list)
    for member_id, marks in rows:
        written[member_id].append(marks)
    return defaultdict(Texts, {member_id: Texts(each) for member_id, each in written.items()})


def _texts(mark: Mapping[str, Any]) -> set[str]:
    folded = (
        unicodedata.normalize("NFKC", mark[name]).casefold() for name in ("reason", "ideal_action")
    )
    return {"".join(text.split()) for text in folded} - {""}
