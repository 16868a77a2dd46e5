"""The way from a tracer's file to one draft a trace."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

from attribution.formats.conversations.messages import read_messages
from attribution.formats.documents import Document
from attribution.formats.fields import Note
from attribution.formats.log_format import Draft
from attribution.formats.problems import Refusal, quoted
from attribution.formats.records import Record
from attribution.formats.spans.conventions import kind_of
from attribution.formats.spans.graders import without_graders
from attribution.formats.spans.span import Span
from attribution.formats.spelling import plain_key

Convert = Callable[[str, list[Any], Note], dict[str, Any]]

_LOST = "part of the file could not be read, so this trace may lack steps"


def plain_fields(value: Any) -> dict[str, Any]:
    """Tracers spell keys in one way on the wire and in another in their SDKs."""
    items = value.items() if isinstance(value, dict) else ()
    return {plain_key(key): item for key, item in items}


def sampled_values(document: Document) -> Iterator[Any]:
    return (record.value for record in document.sample if isinstance(record, Record))


def with_answer(spans: list[Span]) -> list[Span]:
    """Where no model call was recorded, what the outermost span returned is the only reply."""
    work, _ = without_graders(spans)
    if any(kind_of(span) in ("model", "agent") for span in work):
        return spans
    for root in (span for span in work if not span.parent_id and span.kind == "chain"):
        said = read_messages(root.output, "assistant" if isinstance(root.output, str) else "")
        if said and said[-1].role == "assistant" and said[-1].text:
            ended = root.end or max((span.end or span.start or 0 for span in spans), default=0)
            reply = Span(
                trace_id=root.trace_id,
                id=f"answer {root.id}",
                parent_id=root.id,
                start=ended or None,
                kind="agent",
                output=said[-1].text,
            )
            return [*spans, reply]
    return spans


def gather(document: Document, keep: Callable[[Any], None]) -> Iterator[Refusal]:
    """Hand each record to `keep`, and yield what could not be read or kept."""
    for record in document.records():
        if not isinstance(record, Record):
            yield record
            continue
        try:
            keep(record.value)
        except Refusal as refusal:
            yield Refusal(refusal.cause, record.place)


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
            draft = Draft(convert(trace_id, items, note), place)
        except Refusal as refusal:
            yield Refusal(refusal.cause, place)
        else:
            if damaged:
                note(_LOST)
            yield draft
