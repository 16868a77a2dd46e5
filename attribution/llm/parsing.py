"""From the text of a reply to a validated answer."""

import json
import re
from typing import Any

from pydantic import ValidationError

from attribution.formats.text import clean_text
from attribution.llm.model import Failure, Shape

# Servers that ignore the response format pass on the model's thinking and its code fence.
_THINKING = re.compile(r"\A\s*<think>.*?</think>", re.DOTALL)
_CODE_FENCE = re.compile(r"```(?:json)?(.*)```", re.DOTALL | re.IGNORECASE)


def parse_answer(text: str, shape: type[Shape]) -> Shape | Failure:
    text = _THINKING.sub("", text).strip()
    if fenced := _CODE_FENCE.fullmatch(text):
        text = fenced[1].strip()
    if not text:
        return Failure.EMPTY
    if not text.startswith(("{", "[")):
        return Failure.PROSE
    try:
        return shape.model_validate(_cleaned(json.loads(text, parse_constant=_refuse)))
    except (ValidationError, ValueError, RecursionError):
        return Failure.INVALID


def _refuse(constant: str) -> None:
    raise ValueError(f"{constant} is not JSON")


def _cleaned(value: Any) -> Any:
    """Escapes can spell a NUL or a lone surrogate, so clean after decoding."""
    if isinstance(value, str):
        return clean_text(value)
    if isinstance(value, list):
        return [_cleaned(item) for item in value]
    if isinstance(value, dict):
        return {key: _cleaned(item) for key, item in value.items()}
    return value
