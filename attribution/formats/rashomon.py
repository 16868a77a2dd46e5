"""Our own format: exported by Rashomon, written by a script, or typed by hand."""

import re
from collections.abc import Iterator
from typing import Any

from attribution.formats.documents import Document
from attribution.formats.fields import Note, fields_of, shown
from attribution.formats.json_columns import restore_line
from attribution.formats.log_format import LogFormat, one_log_a_record
from attribution.formats.problems import Refusal, quoted
from attribution.formats.references import LABEL_FIELDS, reference_in
from attribution.formats.spelling import plain_key, whole_number
from attribution.values import FORMAT_VERSION

SMALLEST_LOG = '{"task": "...", "steps": [{"agent": "...", "content": "..."}]}'

_LABEL_KEY = re.compile(
    r"mistake_\w+|gold|labels|references?|final_fail_annotations|failure_attribution"
)


def version_complaint(version: Any) -> str | None:
    """Why a line of this version cannot be read, if it cannot."""
    number = FORMAT_VERSION if version is None else whole_number(version)
    if number is None or number < 1:
        return f'"version" must be a format version, such as 1, not {shown(version)}'
    if number > FORMAT_VERSION:
        return (
            f"this is format version {number}, and this Rashomon reads up to version "
            f"{FORMAT_VERSION}; upgrade Rashomon"
        )
    return None


def _recognises(document: Document) -> bool:
    return any(_is_ours(fields) for fields in document.sampled_objects())


def _is_ours(fields: dict[str, Any]) -> bool:
    steps = fields.get("steps")
    if "messages" in fields and not isinstance(steps, list):
        return False
    if "task" in fields:
        return "steps" in fields or {"version", "id"} <= fields.keys()
    first = steps[0] if isinstance(steps, list) and steps else None
    return isinstance(first, dict) and {"agent", "content"} <= set(map(plain_key, first))


def _convert(fields: dict[str, Any], note: Note) -> dict[str, Any]:
    if complaint := version_complaint(fields.pop("version", None)):
        raise Refusal(complaint)
    restore_line(fields)
    if isinstance(fields.get("steps"), list):
        fields["steps"] = [_step(step, number) for number, step in enumerate(fields["steps"])]
    fields["agents"] = _agents(fields.get("agents"))
    _move_labels_to_references(fields, note)
    return fields


def _step(step: Any, number: int) -> dict[str, Any]:
    fields = fields_of(step, f"step {number}")
    # Chat APIs give null, or nothing, for the text of a turn that only calls a tool.
    if fields.get("content") is None and ("content" in fields or fields.get("tool_calls")):
        fields["content"] = ""
    if fields.get("kind") == "":
        del fields["kind"]
    return fields


def _agents(agents: Any) -> Any:
    if isinstance(agents, dict):
        return [{"name": name, "instructions": text} for name, text in agents.items()]
    if isinstance(agents, list):
        return [{"name": agent} if isinstance(agent, str) else agent for agent in agents]
    return agents


def _move_labels_to_references(fields: dict[str, Any], note: Note) -> None:
    labels = {name: fields.pop(name) for name in LABEL_FIELDS if name in fields}
    for key, value in _take_labels(fields.get("metadata")):
        labels.setdefault(plain_key(key), value)
        note(f'{quoted(key)} is a label, so it was taken out of "metadata", which annotators see')
    references = fields.get("references") or []
    if (reference := reference_in(labels, note)) and isinstance(references, list):
        fields["references"] = [*references, reference]


def _take_labels(value: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict):
        for key in [key for key in value if _LABEL_KEY.fullmatch(plain_key(key))]:
            yield key, value.pop(key)
        value = list(value.values())
    for inner in value if isinstance(value, list) else ():
        yield from _take_labels(inner)


FORMAT = LogFormat("rashomon", _recognises, one_log_a_record(_convert))
