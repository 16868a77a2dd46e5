"""Our lines as the rows of a table, whose fixed schema holds free-form JSON only as text."""

import json
from typing import Any

import orjson

from attribution.formats.json_values import Parser
from attribution.formats.limits import DEFAULT_LIMITS
from attribution.formats.problems import Refusal, quoted
from attribution.labels import GoldLog
from attribution.values import FORMAT_VERSION

JSON_COLUMNS = {"metadata": "metadata_json", "arguments": "arguments_json"}


def as_row(log: GoldLog) -> dict[str, Any]:
    """`marks` repeats the perspectives, for readers that cannot follow a list inside a list."""
    row = {"version": FORMAT_VERSION, **log.model_dump(mode="json")}
    for holder, name in _free_form(row):
        holder[JSON_COLUMNS[name]] = orjson.dumps(holder.pop(name)).decode()
    row["marks"] = [
        {"step": entry["step"], **view} for entry in row["gold"] for view in entry["perspectives"]
    ]
    return row


def restore_line(fields: dict[str, Any]) -> None:
    """Undoes `as_row` in place. Any other line stays as it is."""
    if JSON_COLUMNS["metadata"] not in fields or "gold" not in fields:
        return
    fields.pop("marks", None)
    parser = Parser(DEFAULT_LIMITS)
    for holder, name in _free_form(fields):
        column = JSON_COLUMNS[name]
        if isinstance(holder.get(column), str):
            try:
                holder[name] = parser.clean(parser.parse(holder.pop(column), 0)[0])
            except json.JSONDecodeError:
                raise Refusal(f"{quoted(column)} does not hold JSON") from None


def _free_form(fields: dict[str, Any]) -> list[tuple[dict[str, Any], str]]:
    calls = (call for step in _objects(fields, "steps") for call in _objects(step, "tool_calls"))
    return [(fields, "metadata"), *((call, "arguments") for call in calls)]


def _objects(holder: dict[str, Any], name: str) -> list[dict[str, Any]]:
    items = holder.get(name)
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []
