"""Taking values out of other tools' JSON, in which any field may be missing or of another kind."""

import json
import math
from datetime import UTC, datetime
from typing import Any

from attribution.formats.json_values import Parser
from attribution.formats.limits import Limits
from attribution.formats.problems import Refusal
from attribution.logs import NAME_LENGTH

# It ends up inside a step, which must stay within the depth that can be stored.
_INNER = Limits(json_depth=100)
_LATEST_SECOND = 10**11


def object_in(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def list_in(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def objects_in(value: Any) -> list[dict[str, Any]]:
    return [item for item in list_in(value) if isinstance(item, dict)]


def text_in(value: Any) -> str:
    """Text as it is, null as nothing, and any other value as JSON."""
    if value is None or isinstance(value, str):
        return value or ""
    return json.dumps(value, ensure_ascii=False)


def name_in(*values: Any) -> str:
    """The first that can name an agent or a tool."""
    names = (text_in(value).strip() for value in values if isinstance(value, str | int))
    return next(filter(None, names), "")[:NAME_LENGTH].strip()


def number_in(value: Any) -> float | None:
    try:
        number = float(value) if not isinstance(value, bool) else math.nan
    except (TypeError, ValueError, OverflowError):
        return None
    return number if math.isfinite(number) else None


def unwrapped(value: Any) -> Any:
    """The object or list that a text spells as JSON, once or twice over. Else the value itself."""
    inner = value
    for _ in range(3):
        if not isinstance(inner, str) or not (text := inner.strip()).startswith(("{", "[", '"')):
            break
        parser = Parser(_INNER)
        try:
            parsed, end = parser.parse(text, 0)
            if end < len(text):
                break
            inner = parser.clean(parsed)
        except (ValueError, Refusal):
            break
    return inner if isinstance(inner, dict | list) else value


def seconds_in(value: Any) -> float | None:
    """Since 1970, from ISO 8601 (UTC unless it says) or from seconds down to nanoseconds."""
    if (number := number_in(value)) is not None:
        while abs(number) >= _LATEST_SECOND:
            number /= 1000
        return number if number > 0 else None
    try:
        moment = datetime.fromisoformat(value.strip())
        seconds = (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
    except (AttributeError, ValueError, OverflowError):
        return None
    return seconds if 0 < seconds < _LATEST_SECOND else None


def iso_time(seconds: float | None) -> str | None:
    if seconds is None or not 0 < seconds < _LATEST_SECOND:
        return None
    return datetime.fromtimestamp(seconds, UTC).isoformat().replace("+00:00", "Z")
