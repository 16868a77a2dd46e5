"""Our JSON Lines."""

import re

from attribution.labels import GoldLog, Prediction
from attribution.logs import Log
from attribution.values import FORMAT_VERSION

# JSON allows these raw, but str.splitlines and many editors end a line at them.
_LINE_BREAKS = re.compile("[\x85\u2028\u2029]")


def dump_line(value: Log | GoldLog | Prediction) -> bytes:
    """One line of UTF-8 JSON, with the format version and every field."""
    text = _LINE_BREAKS.sub(lambda found: f"\\u{ord(found[0]):04x}", value.model_dump_json())
    return f'{{"version":{FORMAT_VERSION},{text.removeprefix("{")}\n'.encode()
