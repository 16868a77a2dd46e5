"""What the steps in one of MP-Bench's label files say."""

from typing import Any

from attribution.formats.fields import Note, as_text, fields_of, shown
from attribution.formats.problems import Refusal, quoted
from attribution.formats.spelling import whole_number, yes_or_no
from attribution.labels import Mark

TEXT_FIELDS = {
    "fail_category": "category",
    "fail_reason": "reason",
    "ideal_action": "ideal_action",
    "quote": "quote",
}
MARK_FIELDS = ("step", "fail_annotation", *TEXT_FIELDS, "decisive")
"""`quote` and `decisive` are our additions."""


def marks_in(
    items: list[Any], log: str, steps: int, *, whole_log: bool, note: Note
) -> tuple[Mark, ...]:
    """`items` is the `history` of a whole log, or else the list under `annotation`."""
    verdicts: dict[int, Mark | None] = {}
    for position, item in enumerate(items):
        place = f"step {position}" if whole_log else f'entry {position + 1} of "annotation"'
        try:
            fields = fields_of(item, "it")
            step = _step(fields, position if whole_log else None)
            if not 0 <= step < steps:
                raise Refusal(f"{quoted(log)} has no step {step}; its steps are 0 to {steps - 1}")
            mark = _mark(fields, step, whole_log, note)
            if verdicts.setdefault(step, mark) != mark:
                raise Refusal(f"differs from an earlier entry for step {step}")
        except Refusal as refusal:
            raise Refusal(refusal.cause, place) from None
    return tuple(mark for _, mark in sorted(verdicts.items()) if mark)


def _step(fields: dict[str, Any], position: int | None) -> int:
    written = fields.get("step", position)
    step = whole_number(written)
    if written is None:
        raise Refusal('"step" is missing')
    if step is None:
        raise Refusal(f'"step" must be a whole number, not {shown(written)}')
    if position not in (None, step):
        raise Refusal(f'"step" says {step}; the steps must be in order and count from 0')
    return step


def _mark(fields: dict[str, Any], step: int, whole_log: bool, note: Note) -> Mark | None:
    texts = {
        ours: as_text(fields[theirs])
        for theirs, ours in TEXT_FIELDS.items()
        if fields.get(theirs) is not None
    }
    written = any(text.strip() for text in texts.values())
    failure, decisive = _answer(fields, "fail_annotation"), _answer(fields, "decisive")
    if failure is None and (written or not whole_log):
        raise Refusal('"fail_annotation" is missing; write "1" for a failure or "0" for none')
    if not failure:
        if written or decisive:
            note("a step is no failure, so its texts and category are not kept")
        return None
    if not texts.get("reason", "").strip():
        note("a mark has no reason")
    return Mark(step=step, decisive=bool(decisive), **texts)


def _answer(fields: dict[str, Any], name: str) -> bool | None:
    word = "" if fields.get(name) is None else as_text(fields[name]).strip()
    answer = yes_or_no(word)
    if word and answer is None:
        raise Refusal(f'{quoted(name)} must be "1" or "0", not {shown(fields[name])}')
    return answer
