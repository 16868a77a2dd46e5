"""Rules in a file: a JSON list."""

import json
import os
from collections.abc import Iterable
from pathlib import Path

from pydantic import ValidationError

from attribution.formats.problems import quoted
from attribution.methods.rules.rule import MOST_RULES, Rule, require_distinct

_MOST_BYTES = 8 << 20


def load_rules(path: str | os.PathLike[str]) -> list[Rule]:
    """ValueError names the file, the place and the cause."""
    try:
        with Path(path).open("rb") as file:
            return _rules_in(file.read(_MOST_BYTES + 1))
    except OSError as failure:
        raise ValueError(f"{path}: It cannot be read: {failure.strerror}.") from None
    except ValueError as failure:
        raise ValueError(f"{path}: {failure}.") from None


def dumps(rules: Iterable[Rule]) -> str:
    listed = [rule.model_dump(mode="json", exclude_defaults=True) for rule in rules]
    return json.dumps(listed, ensure_ascii=False, indent=2) + "\n"


def faults(failure: ValidationError) -> list[tuple[tuple[str, ...], str]]:
    """The fields that lead to each fault, and its cause without a full stop."""
    causes = {"extra_forbidden": "There is no such field", "missing": "It is missing"}
    return [
        (
            tuple(part for part in error["loc"] if isinstance(part, str)),
            causes.get(error["type"], error["msg"].removeprefix("Value error, ")),
        )
        for error in failure.errors()
    ]


def _rules_in(data: bytes) -> list[Rule]:
    if len(data) > _MOST_BYTES:
        raise ValueError(f"It is over {_MOST_BYTES >> 20} MB")
    try:
        listed = json.loads(data)
    except json.JSONDecodeError as failure:
        place = f"line {failure.lineno}, column {failure.colno}"
        raise ValueError(f"{place}: It is not JSON: {failure.msg}") from None
    except (UnicodeDecodeError, RecursionError):
        raise ValueError("It is not UTF-8 text, or is nested too deeply") from None
    if not isinstance(listed, list):
        raise ValueError("It must be a list of rules, in [ ]")
    if len(listed) > MOST_RULES:
        raise ValueError(f"It has {len(listed):,} rules, and {MOST_RULES} is the most")
    rules = [_rule(fields, number) for number, fields in enumerate(listed, start=1)]
    require_distinct(rules)
    return rules


def _rule(fields: object, number: int) -> Rule:
    try:
        return Rule.model_validate(fields)
    except ValidationError as failure:
        path, cause = faults(failure)[0]
        field = f", {quoted('.'.join(path))}" if path else ""
        raise ValueError(f"rule {number}{field}: {cause}") from None
