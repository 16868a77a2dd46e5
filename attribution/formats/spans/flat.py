"""Spans that stand alone: from the SDK's console exporter, from Phoenix, or from a script."""

from collections.abc import Iterator
from typing import Any

from attribution.formats.digging import object_in, objects_in, seconds_in, text_in, unwrapped
from attribution.formats.spans.dotted import dotted, first_of
from attribution.formats.spans.otlp import attributes_in, events_in, id_in, status_in
from attribution.formats.spans.span import Span

_TRACE = ("trace_id", "traceId", "context.trace_id")
_SPAN = ("span_id", "spanId", "context.span_id")
_PARENT = ("parent_span_id", "parentSpanId", "parent_id", "parentId")
_START = ("start_time", "startTime", "start_time_unix_nano", "startTimeUnixNano")
_END = ("end_time", "endTime", "end_time_unix_nano", "endTimeUnixNano")
_COLUMN = "attributes."


def spans_in(value: Any) -> Iterator[Span]:
    fields = object_in(value)
    rows = objects_in(first_of(fields, "spans", "data") or value) or [fields]
    shared = {key: fields[key] for key in _TRACE if key in fields}
    rows = [shared | object_in(row.get("context")) | row for row in rows]
    if any(map(_is_span, rows)):
        yield from map(_span, rows)


def _is_span(row: dict[str, Any]) -> bool:
    described = any(key.partition(".")[0] == "attributes" or key in _START for key in row)
    return described and all(row.keys() & keys for keys in (("name",), _TRACE, _SPAN))


def _span(row: dict[str, Any]) -> Span:
    status = object_in(row.get("status"))
    code = first_of(status, "code", "status_code") or first_of(row, "status_code", "status")
    reason = first_of(status, "message", "description") or row.get("status_message")
    resource = object_in(row.get("resource"))
    return Span(
        trace_id=id_in(first_of(row, *_TRACE)),
        id=id_in(first_of(row, *_SPAN)),
        parent_id=id_in(first_of(row, *_PARENT)),
        name=text_in(row.get("name")),
        start=seconds_in(first_of(row, *_START)),
        end=seconds_in(first_of(row, *_END)),
        status=status_in(code),
        status_message=text_in(reason),
        service=text_in(attributes_in(resource.get("attributes", resource)).get("service.name")),
        attributes=_attributes(row),
        events=events_in(first_of(row, "events", "span_events")),
    )


def _attributes(row: dict[str, Any]) -> dict[str, Any]:
    columns = {key.removeprefix(_COLUMN): row[key] for key in row if key.startswith(_COLUMN)}
    attributes = dotted(attributes_in(unwrapped(row.get("attributes"))) | columns)
    if kind := row.get("span_kind"):
        attributes.setdefault("openinference.span.kind", kind)
    return attributes
