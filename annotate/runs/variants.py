"""What tells two runs of one method apart. A brought run's settings may hold anything."""

import json
from typing import NamedTuple

from pydantic import JsonValue
from pydantic.fields import FieldInfo

from annotate.runs import bases
from annotate.runs.models import Run, RunSource
from attribution.methods import METHODS

WEIGHTS_NAME = "weights_name"
"""Among a run's settings: what the operator calls its tuned judge."""
TRAINED_ON = "trained_on"

_LONGEST = 60


class Chosen(NamedTuple):
    title: str
    value: str
    usual: bool


def title_of(name: str, field: FieldInfo | None) -> str:
    return (field and field.title) or name.replace("_", " ").capitalize()


def options_of(run: Run) -> list[Chosen]:
    method = METHODS.get(run.method)
    fields = method.options.model_fields if method else {}
    stated = run.settings.get("options")
    options = stated if isinstance(stated, dict) else {}
    found = []
    for name in dict.fromkeys([*fields, *options]):  # PostgreSQL does not keep the keys' order
        if name in options:
            field, value = fields.get(name), options[name]
            usual = field is not None and (value == field.default or value == [])
            found.append(Chosen(_short(title_of(name, field)), _said(value), usual))
    if judge := run.settings.get(WEIGHTS_NAME):
        found.append(Chosen("Tuned judge", _said(judge), False))
    if run.settings.get("view") == "outputs":
        found.append(Chosen("View", "outputs only", False))
    return found


def departures(run: Run) -> list[str]:
    """Where it differs from its method's defaults."""
    return [f"{each.title}: {each.value}" for each in options_of(run) if not each.usual]


def trained_on(run: Run) -> bases.Basis | None:
    """For a run that trains its method here."""
    key = run.settings.get(TRAINED_ON) if run.source == RunSource.MADE else None
    return bases.named(run.project, key) if key else None


def _said(value: JsonValue) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, list):
        names = (each.get("name", each) if isinstance(each, dict) else each for each in value)
        return _short(", ".join(map(_said, names))) or "none"
    return _short(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))


def _short(text: str) -> str:
    return text if len(text) <= _LONGEST else f"{text[: _LONGEST - 1]}…"
