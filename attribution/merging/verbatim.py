"""Merging without a model: every different text, as it was typed."""

import unicodedata
from collections.abc import Iterable
from typing import Literal

from attribution.labels import GoldStep, Merge, Point

Part = Literal["reason", "ideal_action"]
PARTS: tuple[Part, ...] = ("reason", "ideal_action")

NO_MODEL = "Kept verbatim: no merge model is set."


def keep_verbatim(step: GoldStep, note: str = "") -> GoldStep:
    """The note is recorded only where there was something to merge."""
    reason, ideal_action = distinct_texts(step, "reason"), distinct_texts(step, "ideal_action")
    note = note if len(reason) > 1 or len(ideal_action) > 1 else ""
    merge = Merge(method="verbatim", note=note, reason=reason, ideal_action=ideal_action)
    return with_merge(step, merge)


def needs_model(step: GoldStep) -> bool:
    return any(len(distinct_texts(step, part)) > 1 for part in PARTS)


def distinct_texts(step: GoldStep, part: Part) -> tuple[Point, ...]:
    """By annotator, so that the order of the perspectives decides nothing."""
    return fold(
        Point(text=getattr(perspective, part), sources=(perspective.annotator,))
        for perspective in sorted(step.perspectives, key=lambda view: view.annotator)
    )


def fold(points: Iterable[Point]) -> tuple[Point, ...]:
    """Drop empty points, and give the sources of a repeated text to its first occurrence."""
    said = [point for point in points if point.text.strip()]
    if len(said) == 1 and len(said[0].sources) < 2:
        return tuple(said)
    folded: dict[str, Point] = {}
    for point in said:
        key = _wording(point.text)
        first = folded.setdefault(key, point)
        sources = tuple(dict.fromkeys(first.sources + point.sources))
        if sources != first.sources:
            folded[key] = Point(text=first.text, sources=sources)
    return tuple(folded.values())


def with_merge(step: GoldStep, merge: Merge) -> GoldStep:
    reason, ideal_action = _joined(merge.reason), _joined(merge.ideal_action)
    return step.model_copy(update={"reason": reason, "ideal_action": ideal_action, "merge": merge})


def _joined(points: Iterable[Point]) -> str:
    return "\n\n".join(point.text for point in points)


def _wording(text: str) -> str:
    # Case further in is kept, since it tells `userId` from `userid`.
    text = " ".join(unicodedata.normalize("NFC", text).split()).rstrip(".。")
    return text[:1].lower() + text[1:]
