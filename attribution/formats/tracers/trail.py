"""The traces of the TRAIL benchmark (arXiv 2505.08638)."""

import re
from collections.abc import Iterator
from typing import Any

from attribution.formats.conversations.messages import Message
from attribution.formats.digging import (
    list_in,
    name_in,
    object_in,
    objects_in,
    seconds_in,
    text_in,
    unwrapped,
)
from attribution.formats.documents import Document
from attribution.formats.fields import Note
from attribution.formats.log_format import LogFormat, one_log_a_record
from attribution.formats.problems import Refusal
from attribution.formats.spans import smolagents
from attribution.formats.spans.conversion import log_fields
from attribution.formats.spans.span import Event, Span
from attribution.formats.tracers.exports import plain_fields

_AMOUNT = r"(\d{1,9}(?:\.\d{1,12})?)"
_DURATION = re.compile(rf"P(?:{_AMOUNT}D)?T?(?:{_AMOUNT}H)?(?:{_AMOUNT}M)?(?:{_AMOUNT}S)?")
_UNITS = (86_400, 3_600, 60, 1)


def _recognises(document: Document) -> bool:
    return any(
        span.keys() & {"child_spans", "span_attributes"} and "span_name" in span
        for fields in document.sampled_objects()
        for span in map(plain_fields, list_in(_trace(fields).get("spans"))[:1])
    )


def _trace(fields: dict[str, Any]) -> dict[str, Any]:
    """A row of the data set holds the trace as text, beside its labels."""
    return plain_fields(unwrapped(fields.get("trace"))) or fields


def _convert(fields: dict[str, Any], note: Note) -> dict[str, Any]:
    trace = _trace(fields)
    nodes = list(_nodes(trace.get("spans"), ""))
    if not nodes:
        raise Refusal('"spans" must be a list of spans')
    if not all(name_in(node.get("span_id")) for node in nodes):
        raise Refusal('a span has no "span_id"')
    trace_id = name_in(trace.get("trace_id"), nodes[0].get("trace_id"))
    log = log_fields([_span(trace_id, node) for node in nodes], note)
    example = next((example for node in nodes for example in _examples(node)), {})
    solution = object_in(example.get("annotator_metadata")).get("Steps") or example.get("patch")
    references = [{"category": "worked solution", "reason": text_in(solution)}] if solution else []
    known = {
        "task": text_in(example.get("question") or example.get("problem_statement")),
        "task_id": name_in(example.get("task_id"), example.get("instance_id")),
        "expected_answer": text_in(example.get("true_answer")),
        "references": [*_errors(fields.get("labels"), note), *references, *log["references"]],
    }
    return log | {name: value for name, value in known.items() if value}


def _nodes(spans: Any, parent_id: str) -> Iterator[dict[str, Any]]:
    for node in map(plain_fields, list_in(spans)):
        yield node | {"parent_span_id": parent_id or node.get("parent_span_id")}
        yield from _nodes(node.get("child_spans"), name_in(node.get("span_id")))


def _span(trace_id: str, node: dict[str, Any]) -> Span:
    """Without its `logs`, in which the benchmark's harness records the worked solution."""
    start, length = seconds_in(node.get("timestamp")), _seconds(node.get("duration"))
    status = name_in(node.get("status_code")).casefold()
    attributes = object_in(node.get("span_attributes"))
    task = text_in(object_in(unwrapped(attributes.get("input.value"))).get("task"))
    return Span(
        trace_id=trace_id,
        id=name_in(node.get("span_id")),
        parent_id=name_in(node.get("parent_span_id")),
        name=name_in(node.get("span_name")),
        start=start,
        end=None if start is None or length is None else start + length,
        status="error" if status == "error" else "ok" if status == "ok" else None,
        status_message=text_in(node.get("status_message")),
        attributes=attributes,
        # A helper's span is named after its class, and only its task says which helper it is.
        agent=smolagents.agent_in([Message("user", task)]),
        events=tuple(
            Event(name=name_in(event.get("name")), attributes=object_in(event.get("attributes")))
            for event in map(plain_fields, list_in(node.get("events")))
        ),
    )


def _seconds(duration: Any) -> float | None:
    found = _DURATION.fullmatch(text_in(duration))
    if not found or not any(found.groups()):
        return None
    return sum(float(part or 0) * unit for part, unit in zip(found.groups(), _UNITS, strict=True))


def _examples(node: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """The benchmark's item, which the harness passed to the function that ran the agents."""
    for entry in objects_in(node.get("logs")):
        arguments = object_in(object_in(unwrapped(entry.get("body"))).get("function.arguments"))
        for example in map(plain_fields, arguments.values()):
            if example.keys() & {"true_answer", "task_id", "instance_id"}:
                yield example


def _errors(labels: Any, note: Note) -> Iterator[dict[str, str]]:
    """They name a span, which may be several steps or none, so they blame no step."""
    if labels and not isinstance(unwrapped(labels), dict):
        note('"labels" is not valid JSON and was left out')
    for found in objects_in(object_in(unwrapped(labels)).get("errors")):
        where = f"In span {name_in(found.get('location'))}" if found.get("location") else ""
        said = (text_in(found.get("description")), text_in(found.get("evidence")), where)
        yield {
            "category": name_in(found.get("category")),
            "reason": "\n\n".join(filter(None, said)),
        }


FORMAT = LogFormat("trail", _recognises, one_log_a_record(_convert))
