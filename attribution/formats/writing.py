"""Our JSON Lines."""

import re
from typing import Any

import orjson

from attribution.labels import GoldLog, Prediction
from attribution.logs import Log
from attribution.values import FORMAT_VERSION

# JSON allows these raw, but str.splitlines and many editors end a line at them.
_LINE_BREAKS = re.compile("[\x85\u2028\u2029]")


def dump_line(value: Log | GoldLog | Prediction) -> bytes:
    """One line of UTF-8 JSON, with the format version and every field."""
    return _line(f'{{"version":{FORMAT_VERSION},{value.model_dump_json().removeprefix("{")}')


def json_line(fields: dict[str, Any]) -> bytes:
    return _line(orjson.dumps(fields).decode())


def _line(text: str) -> bytes:
    return _LINE_BREAKS.sub(lambda found: f"\\u{ord(found[0]):04x}", text).encode() + b"\n"
