"""Logs that are trees of spans."""

from attribution.formats.log_format import LogFormat
from attribution.formats.spans import flat, jaeger, otlp
from attribution.formats.spans.trace_files import span_format

FORMATS: tuple[LogFormat, ...] = (
    span_format("otlp", otlp.spans_in, otlp.is_request),
    span_format("jaeger", jaeger.spans_in),
    span_format("spans", flat.spans_in),
)
