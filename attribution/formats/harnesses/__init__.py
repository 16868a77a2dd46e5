"""Logs that agent harnesses and benchmarks write in layouts of their own."""

from attribution.formats.harnesses import (
    atif,
    event_log,
    mini_swe_agent,
    swe_agent,
    trace_elephant,
)
from attribution.formats.log_format import LogFormat

FORMATS: tuple[LogFormat, ...] = (
    atif.FORMAT,
    swe_agent.FORMAT,
    mini_swe_agent.FORMAT,
    trace_elephant.FORMAT,
    event_log.FORMAT,
)
