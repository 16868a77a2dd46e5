"""The lists of calls and results that AutoGen prints as Python spells them. Nothing is run."""

import re
import sys
from typing import Any

from attribution.formats.text import clean_text

_OPENING = re.compile(r"(?:FunctionCall|FunctionExecutionResult)\(")
_FIELD = re.compile(
    r"""(\w+)=(?:'((?:[^'\\]++|\\.)*+)'|"((?:[^"\\]++|\\.)*+)"|(True|False|None))(?:,\s*)?""",
    re.DOTALL,
)
_CLOSING = re.compile(r"\)(?:,\s*|(\]))")
_ESCAPE = re.compile(r"""\\(x[0-9a-f]{2}|u[0-9a-f]{4}|U[0-9a-f]{8}|[nrt\\'"])""")
_CONTROLS = {"n": "\n", "r": "\r", "t": "\t"}
_CONSTANTS = {"True": True, "False": False, "None": None}


def printed_list(text: str) -> tuple[list[dict[str, Any]], str]:
    """The objects of the list that a text begins with, and the text that is left."""
    objects, at = [], 1
    while text.startswith("[") and (opening := _OPENING.match(text, at)):
        fields, at = {}, opening.end()
        while found := _FIELD.match(text, at):
            name, single, double, constant = found.groups()
            fields[name] = _CONSTANTS[constant] if constant else _unescaped(single or double or "")
            at = found.end()
        if not (closing := _CLOSING.match(text, at)) or not fields.keys() & {
            "arguments",
            "call_id",
        }:
            break
        objects.append(fields)
        at = closing.end()
        if closing[1]:
            return objects, text[at:].strip()
    return [], text


def _unescaped(text: str) -> str:
    return clean_text(_ESCAPE.sub(_character, text))


def _character(escape: re.Match[str]) -> str:
    code = escape[1]
    if len(code) == 1:
        return _CONTROLS.get(code, code)
    point = int(code[1:], 16)
    return chr(point) if point <= sys.maxunicode else escape[0]
