"""Every log format by name. The first that recognises a file reads it."""

import warnings
from collections.abc import Iterator, Mapping
from functools import cache
from importlib.metadata import entry_points

from attribution.formats import conversations, harnesses, rashomon, spans, tracers, who_and_when
from attribution.formats.log_format import LogFormat

ENTRY_POINT = "rashomon.log_formats"

BUILT_IN = (
    rashomon.FORMAT,
    who_and_when.FORMAT,
    *harnesses.FORMATS,
    *tracers.FORMATS,
    *spans.FORMATS,
    *conversations.FORMATS,
)


@cache
def log_formats() -> Mapping[str, LogFormat]:
    """Other packages' come after our own format, and before the built-in readers of others."""
    formats = {rashomon.FORMAT.name: rashomon.FORMAT}
    for added in _added():
        if added.name in formats or any(added.name == each.name for each in BUILT_IN):
            warnings.warn(f"There is a log format named {added.name} already.", stacklevel=1)
        else:
            formats[added.name] = added
    return formats | {each.name: each for each in BUILT_IN}


def _added() -> Iterator[LogFormat]:
    for point in sorted(entry_points(group=ENTRY_POINT), key=lambda point: point.name):
        try:
            added = point.load()
            if not isinstance(added, LogFormat):
                raise TypeError("it is no LogFormat")
        except Exception as fault:  # another package's fault must not take ours down
            warnings.warn(f"The log format {point.value} was not loaded: {fault}", stacklevel=1)
        else:
            yield added
