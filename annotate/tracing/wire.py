"""OTLP over HTTP: the spans in a request's body, and replies in the request's own encoding."""

import gzip
import io
import json
import zlib
from collections.abc import Iterator

import orjson
from django.conf import settings
from django.http import HttpRequest, HttpResponse

from annotate.refusals import Refusal, TooLarge
from attribution import formats
from attribution.formats.json_values import Parser, explain
from attribution.formats.spans.otlp import spans_in, spans_in_protobuf
from attribution.formats.spans.span import Span

PROTOBUF, JSON = "application/x-protobuf", "application/json"

# The google.rpc.Code of each status. Any other is INVALID_ARGUMENT.
_CODES = {401: 16, 405: 12, 409: 9, 413: 8, 503: 14}
_INVALID_ARGUMENT = 3


class Unsupported(Refusal):
    status = 415
    code = "unsupported"


def spans_of(request: HttpRequest) -> Iterator[Span]:
    if request.content_type not in (PROTOBUF, JSON):
        raise Unsupported(f"The Content-Type must be {PROTOBUF} or {JSON}.")
    body = _unpacked(request)
    try:
        return spans_in_protobuf(body) if request.content_type == PROTOBUF else _in_json(body)
    except formats.Refusal as refusal:
        raise Refusal(f"The body cannot be read: {refusal.cause}.") from None


def accepted(request: HttpRequest, rejected: int, why: str) -> HttpResponse:
    if request.content_type != PROTOBUF:
        partial = {"rejectedSpans": str(rejected), "errorMessage": why}
        body = orjson.dumps({"partialSuccess": partial} if rejected else {})
        return HttpResponse(body, content_type=JSON)
    from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceResponse

    reply = ExportTraceServiceResponse()
    if rejected:
        reply.partial_success.rejected_spans = rejected
        reply.partial_success.error_message = why
    return HttpResponse(reply.SerializeToString(), content_type=PROTOBUF)


def refused(request: HttpRequest, status: int, message: str) -> HttpResponse:
    """A google.rpc.Status, whose two fields are not worth a dependency."""
    code = _CODES.get(status, _INVALID_ARGUMENT)
    if request.content_type != PROTOBUF:
        body = orjson.dumps({"code": code, "message": message})
        return HttpResponse(body, content_type=JSON, status=status)
    text = message.encode()
    body = b"\x08" + _varint(code) + b"\x12" + _varint(len(text)) + text
    return HttpResponse(body, content_type=PROTOBUF, status=status)


def _varint(number: int) -> bytes:
    rest, low = divmod(number, 128)
    return bytes([low + 128]) + _varint(rest) if rest else bytes([low])


def _unpacked(request: HttpRequest) -> bytes:
    encoding = request.headers.get("Content-Encoding", "").strip().lower()
    if encoding not in ("", "identity", "gzip", "deflate"):
        raise Unsupported("The Content-Encoding must be gzip or deflate, or be left out.")
    too_many = settings.MAX_BATCH_BYTES + 1
    body = _within_limit(request.read(too_many))
    try:
        if encoding == "gzip":
            return _within_limit(gzip.GzipFile(fileobj=io.BytesIO(body)).read(too_many))
        if encoding == "deflate":
            inflating = zlib.decompressobj()
            body = _within_limit(inflating.decompress(body, too_many))
            if not inflating.eof:
                raise EOFError
    except (OSError, EOFError, zlib.error):
        raise Refusal(f"The body is not valid {encoding}, or it is cut short.") from None
    return body


def _within_limit(body: bytes) -> bytes:
    if len(body) > settings.MAX_BATCH_BYTES:
        raise TooLarge(
            f"Unpacked, the batch is over the limit of {settings.MAX_BATCH_BYTES:,} bytes "
            "(RASHOMON_MAX_BATCH_BYTES). Lower OTEL_BSP_MAX_EXPORT_BATCH_SIZE."
        )
    return body


def _in_json(body: bytes) -> Iterator[Span]:
    text, parser = body.decode("utf-8-sig", "replace").strip(), Parser(settings.LIMITS)
    try:
        value, end = parser.parse(text, 0)
    except json.JSONDecodeError as failure:
        place = f"line {failure.lineno}, column {failure.colno}"
        raise formats.Refusal(f"{place}: {explain(failure)}") from None
    if end < len(text):
        raise formats.Refusal("it holds more than one JSON value")
    # Success would tell the sender of anything else that it is stored.
    if not isinstance(value, dict) or (value and not _batches_are_listed(value)):
        raise formats.Refusal('it must be an object with the list "resourceSpans"')
    return spans_in(parser.clean(value))


def _batches_are_listed(request: dict[str, object]) -> bool:
    names = ("resourceSpans", "resource_spans", "batches")
    return any(isinstance(request.get(name), list) for name in names)
