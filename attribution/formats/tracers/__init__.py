"""The exports of tracing services, read as spans."""

from attribution.formats.log_format import LogFormat

FORMATS: tuple[LogFormat, ...] = ()
