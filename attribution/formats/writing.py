"""Our JSON Lines."""

from typing import Any

import orjson

from attribution.labels import GoldLog, Prediction
from attribution.logs import Log
from attribution.values import FORMAT_VERSION

# JSON allows these raw, but str.splitlines and many editors end a line at them.
_LINE_BREAKS = {each.encode(): b"\\u%04x" % ord(each) for each in "\x85\u2028\u2029"}


def dump_line(value: Log | GoldLog | Prediction) -> bytes:
    """One line of UTF-8 JSON, with the format version and every field."""
    fields = value.__pydantic_serializer__.to_json(value)  # model_dump_json, without decoding it
    return _line(b"".join((b'{"version":%d,' % FORMAT_VERSION, memoryview(fields)[1:])))


def json_line(fields: dict[str, Any]) -> bytes:
    return _line(orjson.dumps(fields))


def _line(text: bytes) -> bytes:
    for raw, escaped in _LINE_BREAKS.items():
        if raw[-1] in text:  # one byte is far quicker to look for
            text = text.replace(raw, escaped)
    return text + b"\n"
