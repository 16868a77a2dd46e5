"""Logs that are trees of spans."""

from attribution.formats.log_format import LogFormat

FORMATS: tuple[LogFormat, ...] = ()
