"""Logs that are lists of messages."""

from attribution.formats.log_format import LogFormat

FORMATS: tuple[LogFormat, ...] = ()
