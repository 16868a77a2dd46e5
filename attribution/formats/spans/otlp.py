"""The spans in an OTLP request, as JSON or protobuf, and in what Grafana Tempo makes of one."""

import base64
import re
from collections.abc import Iterator
from typing import Any, Literal

from attribution.formats.digging import (
    list_in,
    number_in,
    object_in,
    objects_in,
    text_in,
    unwrapped,
)
from attribution.formats.problems import Refusal
from attribution.formats.spans.span import Event, Span
from attribution.formats.text import clean_text

_BATCHES = ("resourcespans", "batches")
_HEX = re.compile(r"(?:0x)?([0-9a-f]+)", re.IGNORECASE)
_BASE64 = re.compile(r"[\w+/-]{11}=|[\w+/-]{22}==", re.ASCII)
_WHOLE = re.compile(r"-?[0-9]{1,18}")
_STATUSES: dict[str, Literal["ok", "error"]] = {
    "1": "ok",
    "ok": "ok",
    "2": "error",
    "error": "error",
}
_LATEST_SECOND = 10**11


def is_request(value: Any) -> bool:
    """Of any signal, since a collector may write them all to one file."""
    signals = {"resourcespans", "resourcelogs", "resourcemetrics"}
    return bool(signals & _folded(value).keys() or _batches_in(value))


def spans_in(request: Any) -> Iterator[Span]:
    """Ids come out in hex. An id that is missing comes out empty."""
    for batch in _batches_in(request):
        batch = _folded(batch)
        resource = attributes_in(_folded(batch.get("resource")).get("attributes"))
        service = text_in(resource.get("service.name"))
        for scope in objects_in(batch.get("scopespans", batch.get("instrumentationlibraryspans"))):
            for span in objects_in(_folded(scope).get("spans")):
                yield _span(span, service)


def spans_in_protobuf(body: bytes) -> Iterator[Span]:
    """Raises a Refusal at once if the bytes are no export request."""
    from google.protobuf.json_format import MessageToDict
    from google.protobuf.message import DecodeError
    from opentelemetry.proto.trace.v1.trace_pb2 import TracesData

    try:
        request = MessageToDict(TracesData.FromString(body))
    except (DecodeError, RecursionError):
        raise Refusal("it is not an OTLP trace request in protobuf, or it is cut short") from None
    return spans_in(_cleaned(request))


def logged_events_in(request: Any) -> Iterator[tuple[str, str, str, Event]]:
    """The trace, span and time of each log record in which an instrumentation put messages."""
    for batch in objects_in(_folded(request).get("resourcelogs")):
        for scope in objects_in(_folded(batch).get("scopelogs")):
            for record in map(_folded, objects_in(_folded(scope).get("logrecords"))):
                attributes = attributes_in(record.get("attributes"))
                name = text_in(record.get("eventname") or attributes.get("event.name"))
                if name.startswith("gen_ai."):
                    body = object_in(unwrapped(_plain(record.get("body"))))
                    time = text_in(record.get("timeunixnano") or record.get("observedtimeunixnano"))
                    event = Event(name=name, attributes=attributes | body)
                    yield id_in(record.get("traceid")), id_in(record.get("spanid")), time, event


def _span(value: dict[str, Any], service: str) -> Span:
    span = _folded(value)
    status = _folded(span.get("status"))
    return Span(
        trace_id=id_in(span.get("traceid")),
        id=id_in(span.get("spanid")),
        parent_id=id_in(span.get("parentspanid")),
        name=text_in(span.get("name")),
        start=_seconds(span.get("starttimeunixnano")),
        end=_seconds(span.get("endtimeunixnano")),
        status=status_in(status.get("code")),
        status_message=text_in(status.get("message")),
        service=service,
        attributes=attributes_in(span.get("attributes")),
        events=events_in(span.get("events")),
    )


def id_in(value: Any) -> str:
    """Hex as OTLP asks, from hex or from the base64 that protobuf's own JSON gives."""
    text = text_in(value).strip()
    if _BASE64.fullmatch(text):
        text = base64.urlsafe_b64decode(text).hex()
    elif found := _HEX.fullmatch(text):
        text = found[1].lower()
    return "" if len(text) in (16, 32) and not text.strip("0") else text


def status_in(code: Any) -> Literal["ok", "error"] | None:
    """From 2, "ERROR", "STATUS_CODE_ERROR" or "StatusCode.ERROR"."""
    return _STATUSES.get(text_in(code).lower().replace(".", "_").rpartition("_")[2])


def events_in(value: Any) -> tuple[Event, ...]:
    return tuple(
        Event(
            name=text_in(event.get("name") or event.get("event_name")),
            attributes=attributes_in(event.get("attributes")),
        )
        for event in objects_in(value)
    )


def attributes_in(value: Any) -> dict[str, Any]:
    """From a list of keys and values, or from a plain object."""
    if isinstance(value, dict):
        return value
    pairs = map(_folded, objects_in(value))
    return {text_in(pair.get("key")): _plain(pair.get("value")) for pair in pairs}


def _plain(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    for kind, held in _folded(value).items():
        if held is None:
            continue
        if kind in ("stringvalue", "boolvalue"):
            return held
        if kind == "intvalue":
            return int(held) if isinstance(held, str) and _WHOLE.fullmatch(held) else held
        if kind == "doublevalue":
            return number_in(held)
        if kind == "bytesvalue":
            return "[binary data]"
        if kind == "arrayvalue":
            return [_plain(item) for item in list_in(object_in(held).get("values"))]
        if kind == "kvlistvalue":
            return attributes_in(object_in(held).get("values"))
    return None


def _batches_in(request: Any) -> list[dict[str, Any]]:
    fields = _folded(request)
    # Tempo's second API and Jaeger's third wrap the request.
    for holder in (fields, _folded(fields.get("trace")), _folded(fields.get("result"))):
        for name in _BATCHES:
            batches = objects_in(holder.get(name))
            if any({"scopespans", "instrumentationlibraryspans"} & {*_folded(b)} for b in batches):
                return batches
    return []


def _folded(value: Any) -> dict[str, Any]:
    """Under keys that are the same for camelCase and snake_case."""
    return {key.replace("_", "").lower(): item for key, item in object_in(value).items()}


def _seconds(nanoseconds: Any) -> float | None:
    seconds = (number_in(nanoseconds) or 0) / 1e9
    return seconds if 0 < seconds < _LATEST_SECOND else None


def _cleaned(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _cleaned(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_cleaned(item) for item in value]
    return clean_text(value) if isinstance(value, str) else value
