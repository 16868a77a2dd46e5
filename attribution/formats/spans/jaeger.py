"""The traces that Jaeger's page and its query API give."""

from collections.abc import Iterator
from typing import Any

from attribution.formats.digging import number_in, object_in, objects_in, text_in
from attribution.formats.spans.otlp import id_in, status_in
from attribution.formats.spans.span import Event, Span


def spans_in(value: Any) -> Iterator[Span]:
    fields = object_in(value)
    for trace in objects_in(fields.get("data")) or [fields]:
        spans = objects_in(trace.get("spans"))
        if any("operationName" in span for span in spans):
            yield from (_span(span, trace) for span in spans)


def _span(span: dict[str, Any], trace: dict[str, Any]) -> Span:
    tags = _tags(span.get("tags"))
    start, duration = number_in(span.get("startTime")), number_in(span.get("duration"))
    process = object_in(trace.get("processes")).get(text_in(span.get("processID")))
    failed = tags.get("error") in (True, "true")
    trace_id = id_in(span.get("traceID") or trace.get("traceID"))
    return Span(
        # Old versions drop leading zeros, and the log's id must be the same by any route.
        trace_id=trace_id.zfill(32) if len(trace_id) > 16 else trace_id,
        id=id_in(span.get("spanID")),
        parent_id=_parent(span),
        name=text_in(span.get("operationName")),
        start=start / 1e6 if start else None,
        end=start / 1e6 + duration / 1e6 if start and duration is not None else None,
        status="error" if failed else status_in(tags.get("otel.status_code")),
        status_message=text_in(tags.get("otel.status_description")),
        service=text_in(object_in(process or span.get("process")).get("serviceName")),
        attributes=tags,
        events=tuple(_event(_tags(log.get("fields"))) for log in objects_in(span.get("logs"))),
    )


def _parent(span: dict[str, Any]) -> str:
    references = objects_in(span.get("references"))
    references.sort(key=lambda reference: reference.get("refType") != "CHILD_OF")
    return id_in(references[0].get("spanID") if references else span.get("parentSpanID"))


def _event(fields: dict[str, Any]) -> Event:
    return Event(name=text_in(fields.pop("event", None)), attributes=fields)


def _tags(value: Any) -> dict[str, Any]:
    return {text_in(tag.get("key")): tag.get("value") for tag in objects_in(value)}
