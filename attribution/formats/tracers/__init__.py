"""The exports of tracing services and evaluation frameworks."""

from attribution.formats.log_format import LogFormat
from attribution.formats.tracers import inspect_ai, langfuse, langsmith, trail

FORMATS: tuple[LogFormat, ...] = (
    inspect_ai.FORMAT,
    trail.FORMAT,
    langfuse.FORMAT,
    langsmith.FORMAT,
)
