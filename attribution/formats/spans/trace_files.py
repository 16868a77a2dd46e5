"""Files of spans, in which traces may interleave. Each trace is one log."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

from attribution.formats.documents import Document
from attribution.formats.fields import Note
from attribution.formats.grouping import Groups, within_log_bytes
from attribution.formats.log_format import Draft, LogFormat
from attribution.formats.problems import Refusal, quoted
from attribution.formats.records import Record
from attribution.formats.spans.conversion import log_fields
from attribution.formats.spans.otlp import is_request, logged_events_in
from attribution.formats.spans.span import Event, Span

SpanReader = Callable[[Any], Iterator[Span]]
Convert = Callable[[str, list[Any], Note], dict[str, Any]]

_LOST = "part of the file could not be read, so this trace may lack steps"


def span_format(
    name: str, spans_in: SpanReader, claims: Callable[[Any], bool] | None = None
) -> LogFormat:
    """A format recognises a file in which it finds a span, or a value that it `claims`."""

    def recognises(document: Document) -> bool:
        values = (record.value for record in document.sample if isinstance(record, Record))
        return any((claims and claims(value)) or any(spans_in(value)) for value in values)

    return LogFormat(name, recognises, partial(_read, spans_in))


def _read(spans_in: SpanReader, document: Document) -> Iterator[Draft | Refusal]:
    with Groups(document.limits) as traces:
        damaged = False
        for record in document.records():
            refusal = _sort(record, spans_in, traces) if isinstance(record, Record) else record
            if refusal:
                damaged = True
                yield refusal
        if not traces and not damaged:
            yield Refusal("the file holds no spans")
        yield from drafts(document, traces, _convert, damaged=damaged)


def drafts(
    document: Document,
    traces: Iterable[tuple[str, list[Any] | Refusal]],
    convert: Convert,
    *,
    damaged: bool,
) -> Iterator[Draft | Refusal]:
    for trace_id, items in traces:
        place = f"trace {quoted(trace_id)}"
        note = partial(document.notes.add, place=place)
        try:
            if isinstance(items, Refusal):
                raise items
            draft = Draft(within_log_bytes(convert(trace_id, items, note), document.limits), place)
        except Refusal as refusal:
            yield Refusal(refusal.cause, place)
        else:
            if damaged:
                note(_LOST)
            yield draft


def _convert(_: str, items: list[Any], note: Note) -> dict[str, Any]:
    return log_fields(_spans(items), note)


def _sort(record: Record, spans_in: SpanReader, traces: Groups) -> Refusal | None:
    found = nameless = 0
    for span in spans_in(record.value):
        found += 1
        if span.trace_id:
            traces.add(span.trace_id, span.model_dump(exclude_defaults=True))
        else:
            nameless += 1
    for trace_id, span_id, time, event in logged_events_in(record.value):
        if trace_id:
            traces.add(trace_id, {"of": span_id, "time": time, "event": event.model_dump()})
    if nameless:
        return Refusal(f"{nameless:,} of its {found:,} spans have no trace id", record.place)
    if not found and not is_request(record.value):
        return Refusal("it holds no spans, unlike the rest of the file", record.place)
    return None


def _spans(items: list[dict[str, Any]]) -> Iterator[Span]:
    """With the events that were logged apart from them, each once."""
    logged: defaultdict[str, dict[str, Event]] = defaultdict(dict)
    for item in items:
        if "of" in item:
            logged[item["of"]][repr(item)] = Event(**item["event"])
    for item in items:
        if "of" not in item:
            events = (*item.get("events", ()), *logged[item["id"]].values())
            yield Span(**item | {"events": events})
