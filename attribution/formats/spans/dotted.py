"""Attributes under dotted keys, in which a number stands for a place in a list."""

from collections.abc import Mapping
from typing import Any

from attribution.formats.digging import objects_in, unwrapped

# What lies under these is the user's data, not more keys.
_DATA = ("value", "arguments", "args", "input", "output", "result", "metadata", "content")


def dotted(value: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """`{"tool": {"name": 1}}` as `{"tool.name": 1}`. Lists stay as they are."""
    flat = {}
    for key, item in value.items():
        path = prefix + key
        if isinstance(item, dict) and not _holds_data(path, item):
            flat.update(dotted(item, f"{path}."))
        elif item is not None:
            flat[path] = item
    return flat


def _holds_data(path: str, item: dict[str, Any]) -> bool:
    is_namespace = path in ("input", "output") or (
        path.startswith("gen_ai.") and "messages" in item
    )
    return path.rpartition(".")[2] in _DATA and not is_namespace


def listed_under(attributes: Mapping[str, Any], key: str) -> list[dict[str, Any]]:
    """The items of `key.0.…`, `key.1.…`, or of a real list under `key`."""
    items: dict[int, dict[str, Any]] = {}
    prefix = f"{key}."
    for name, value in attributes.items():
        if name.startswith(prefix):
            number, _, rest = name[len(prefix) :].partition(".")
            if number.isdecimal() and len(number) < 10:
                items.setdefault(int(number), {})[rest] = value
    if items:
        return [items[number] for number in sorted(items)]
    return [dotted(item) for item in objects_in(unwrapped(attributes.get(key)))]


def first_of(attributes: Mapping[str, Any], *keys: str) -> Any:
    return next((attributes[key] for key in keys if attributes.get(key) not in (None, "")), None)
