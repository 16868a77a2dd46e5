"""Benchmark labels that sit among a log's own fields."""

from typing import Any

from attribution.formats.fields import Note, as_text
from attribution.formats.spelling import says_nothing, whole_number

LABEL_FIELDS = ("mistake_step", "mistake_agent", "mistake_reason", "mistake_type", "labels")


def reference_in(fields: dict[str, Any], note: Note) -> dict[str, Any] | None:
    """The fields of the Reference that `mistake_*` and `labels` describe, if they say anything."""
    given = {name: fields[name] for name in LABEL_FIELDS if not says_nothing(fields.get(name))}
    step = whole_number(given.get("mistake_step"))
    if step is None and "mistake_step" in given:
        note('"mistake_step" is not a whole number, so the reference has no step')
    kinds = [*_texts(given.get("mistake_type")), *_texts(given.get("labels"))]
    reference = {
        "step": step,
        "agent": ", ".join(_texts(given.get("mistake_agent"))) or None,
        "category": ", ".join(dict.fromkeys(kinds)),
        "reason": "\n".join(_texts(given.get("mistake_reason"))),
    }
    return reference if step is not None or any(reference.values()) else None


def _texts(value: Any) -> list[str]:
    items = value if isinstance(value, list) else [value]
    return [as_text(item).strip() for item in items if item is not None]
