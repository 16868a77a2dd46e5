"""Logs that agent harnesses and benchmarks write in layouts of their own."""

from attribution.formats.log_format import LogFormat

FORMATS: tuple[LogFormat, ...] = ()
