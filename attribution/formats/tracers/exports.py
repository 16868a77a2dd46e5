"""What the readers of tracers' files share."""

from collections.abc import Callable, Iterator
from typing import Any

from attribution.formats.conversations.messages import read_messages
from attribution.formats.documents import Document
from attribution.formats.problems import Refusal
from attribution.formats.records import Record
from attribution.formats.spans.conventions import kind_of
from attribution.formats.spans.graders import without_graders
from attribution.formats.spans.span import Span
from attribution.formats.spelling import plain_key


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
