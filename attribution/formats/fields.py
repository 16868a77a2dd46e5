"""Builds typed values from JSON as people write it, and says in plain words what does not fit."""

import json
from collections.abc import Callable, Mapping
from functools import cache, partial
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from attribution.formats.problems import Refusal, quoted
from attribution.formats.spelling import are_plain, plain_key, whole_number

Model = TypeVar("Model", bound=BaseModel)
Note = Callable[[str], None]
Path = tuple[str | int, ...]
Conformer = Callable[[Any, Path, Note], Any]

_NAMES = {"id", "split", "task_id", "log", "agent", "name", "recipient"}
_FREE_TEXTS = {"task", "content", "result", "model_input", "expected_answer", "final_answer"}
_EXPECTED = {
    "string": "text",
    "int": "a whole number",
    "float": "a number",
    "finite": "a number",
    "bool": "true or false",
    "tuple": "a list",
    "dict": "an object",
    "model": "an object",
}


def fields_of(value: Any, what: str) -> dict[str, Any]:
    """An object's fields under plainly spelled keys."""
    if not isinstance(value, dict):
        raise Refusal(f"{what} must be an object in braces, not {shown(value)}")
    if are_plain(value):
        return dict(value)
    fields: dict[str, Any] = {}
    for key, item in value.items():
        plain = plain_key(key) or key
        if fields.setdefault(plain, item) != item:
            raise Refusal(f"{what} gives {quoted(plain)} twice, in different spellings")
    return fields


def build(model: type[Model], fields: Mapping[str, Any], note: Note) -> Model:
    """Validate fields against a value type. Those that it lacks are noted and left out."""
    try:
        return model.model_validate(_conform_object(model, fields, (), note))
    except ValidationError as failure:
        raise Refusal(_explain(failure.errors(include_url=False)[0])) from None


def as_text(value: Any) -> str:
    """Text as it is, and any other value as JSON."""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def shown(value: Any) -> str:
    if isinstance(value, dict | list):
        return "an object" if isinstance(value, dict) else "a list"
    return quoted(value) if isinstance(value, str) else as_text(value)


@cache
def _conformers(model: type[BaseModel]) -> dict[str, Conformer]:
    """For each field, with `X | None` as X."""
    conformers = {}
    for name, field in model.model_fields.items():
        options = [option for option in get_args(field.annotation) if option is not NoneType]
        optional = get_origin(field.annotation) in (Union, UnionType) and len(options) == 1
        conformers[name] = _conformer(options[0] if optional else field.annotation)
    return conformers


def _conformer(expected: Any) -> Conformer:
    if get_origin(expected) is Literal:
        return partial(_conform_choice, get_args(expected))
    if get_origin(expected) is tuple:
        return partial(_conform_items, _conformer(get_args(expected)[0]))
    if isinstance(expected, type) and issubclass(expected, BaseModel):
        return partial(_conform_inner, expected)
    simple: dict[Any, Conformer] = {str: _conform_text, int: _conform_int, float: _conform_float}
    return simple.get(expected, lambda value, path, note: value)


def _conform_object(
    model: type[BaseModel], fields: Mapping[str, Any], path: Path, note: Note
) -> dict[str, Any]:
    conformers = _conformers(model)
    conformed: dict[str, Any] = {}
    for name, value in fields.items():
        conform = conformers.get(name)
        if conform is _conform_text and type(value) is str:  # by far the commonest
            conformed[name] = value.strip() if name in _NAMES else value
        elif conform is None:
            within = "".join(f"{part}." for part in path if isinstance(part, str))
            note(f"the field {quoted(within + name)} is not known and was left out")
        elif value is not None:
            conformed[name] = conform(value, (*path, name), note)
        elif name in _required(model):
            conformed[name] = None
    return conformed


@cache
def _required(model: type[BaseModel]) -> frozenset[str]:
    return frozenset(name for name, field in model.model_fields.items() if field.is_required())


def _conform_inner(model: type[BaseModel], value: Any, path: Path, note: Note) -> Any:
    if not isinstance(value, dict):
        return value
    fields = value if are_plain(value) else fields_of(value, _where(path))
    return _conform_object(model, fields, path, note)


def _conform_items(conform: Conformer, value: Any, path: Path, note: Note) -> Any:
    if not isinstance(value, list):
        return value
    return [conform(item, (*path, number), note) for number, item in enumerate(value)]


def _conform_choice(choices: tuple[str, ...], value: Any, path: Path, note: Note) -> Any:
    return plain_key(value) if isinstance(value, str) and plain_key(value) in choices else value


def _conform_int(value: Any, path: Path, note: Note) -> int:
    number = whole_number(value)
    if number is None:
        raise Refusal(f"{_where(path)} must be a whole number, not {shown(value)}")
    if abs(number) >= 2**63:
        raise Refusal(f"{_where(path)} is too large")
    return number


def _conform_float(value: Any, path: Path, note: Note) -> Any:
    if isinstance(value, bool):
        raise Refusal(f"{_where(path)} must be a number, not {shown(value)}")
    return value


def _conform_text(value: Any, path: Path, note: Note) -> Any:
    name = path[-1]
    is_number = isinstance(value, int | float) and not isinstance(value, bool)
    if name in _NAMES:
        if is_number:
            number = whole_number(value)
            return str(value if number is None else number)
        return value.strip() if isinstance(value, str) else value
    return as_text(value) if is_number or name in _FREE_TEXTS else value


def _where(path: Path) -> str:
    """("steps", 3, "agent") reads `"agent" of step 3`."""
    *above, last = path
    if isinstance(last, int):
        if above == ["steps"]:
            return f"step {last}"
        return f"entry {last + 1} of {_where(tuple(above))}"
    return f"{quoted(last)} of {_where(tuple(above))}" if above else quoted(last)


def _explain(details: ErrorDetails) -> str:
    kind, value, context = details["type"], details["input"], details.get("ctx", {})
    where = _where(details["loc"][:6]) if details["loc"] else "the value"
    if kind == "missing" or value is None:
        return f"{where} is missing"
    if kind in ("too_short", "string_too_short"):
        return f"{where} is empty"
    if kind == "string_too_long":
        return f"{where} is longer than {context['max_length']:,} characters"
    if kind == "literal_error":
        return f"{where} must be one of {context['expected']}, not {shown(value)}"
    if kind == "greater_than_equal":
        return f"{where} must be at least {context['ge']}, not {shown(value)}"
    if expected := _EXPECTED.get(kind.partition("_")[0]):
        return f"{where} must be {expected}, not {shown(value)}"
    return f"{where} is not valid"
