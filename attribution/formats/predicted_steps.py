"""The steps of a prediction, as models and people write them."""

from collections.abc import Iterable
from typing import Any

from attribution.formats.fields import Note, build, fields_of
from attribution.formats.problems import Refusal, quoted
from attribution.formats.spelling import says_nothing, whole_number
from attribution.labels import PredictedStep


def predicted_steps(entries: Iterable[Any], note: Note) -> tuple[PredictedStep, ...]:
    return tuple(step for entry in entries if (step := _step(entry, note)))


def _step(entry: Any, note: Note) -> PredictedStep | None:
    """A step loses only the fields that cannot be read, since its number is what gets scored."""
    fields = fields_of(entry, "a step") if isinstance(entry, dict) else {"step": entry}
    written = fields.pop("step", None)
    number = whole_number(written)
    if number is None and says_nothing(written) and says_nothing(fields.get("agent")):
        note("an entry that names neither a step nor an agent was left out")
        return None
    if number is None and not says_nothing(written):
        note("a step is not a whole number, so it matches no step")
    try:
        step = build(PredictedStep, {**fields, "step": None}, note)
    except Refusal:
        readable = {name: value for name, value in fields.items() if _fits(name, value, note)}
        step = build(PredictedStep, {**readable, "step": None}, note)
    return step.model_copy(update={"step": number})


def _fits(name: str, value: Any, note: Note) -> bool:
    try:
        build(PredictedStep, {name: value, "step": None}, lambda cause: None)
    except Refusal:
        note(f"{quoted(name)} of a step cannot be read and was left out")
        return False
    return True
