"""Langfuse's traces and observations, as its pages, its API and its exports give them."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from attribution.formats.digging import list_in, name_in, number_in, text_in
from attribution.formats.documents import Document
from attribution.formats.fields import Note
from attribution.formats.grouping import Groups
from attribution.formats.log_format import Draft, LogFormat
from attribution.formats.problems import Refusal
from attribution.formats.spans.conversion import log_fields
from attribution.formats.spans.span import Span
from attribution.formats.spans.trace_files import drafts
from attribution.formats.tracers.exports import (
    gather,
    plain_fields,
    sampled_values,
    with_answer,
)
from attribution.formats.tracers.langchain import with_agents
from attribution.formats.tracers.observations import (
    TYPES,
    decoded,
    metadata_of,
    span_of,
    type_of,
    warning_of,
)

_NO_CONTENT = (
    "its observations have no input or output, which some downloads leave out; "
    "fetch them from Langfuse's API with fields=core,basic,io,metadata"
)
_NO_OBSERVATIONS = "it came without its observations, so only its input and output are shown"
_PAGED = "the API has further pages, so traces may lack steps; put all pages in one file"

_Item = tuple[str, str, dict[str, Any]]
"""A trace's id; "trace", "observation" or "score"; and the fields."""


def _recognises(document: Document) -> bool:
    return any(
        kind == "trace" or (kind == "observation" and type_of(fields) in TYPES)
        for value in sampled_values(document)
        for _, kind, fields in _items(value)
    )


def _read(document: Document) -> Iterator[Draft | Refusal]:
    with Groups(document.limits) as traces:
        damaged = False
        continued: list[bool] = []
        for refusal in gather(document, partial(_keep, traces, continued)):
            damaged = True
            yield refusal
        if continued and all(continued):
            document.notes.add(_PAGED)
        yield from drafts(document, traces, _convert, damaged=damaged)


def _keep(traces: Groups, continued: list[bool], value: Any) -> None:
    if page := plain_fields(plain_fields(value).get("meta")):
        number, count = number_in(page.get("page")), number_in(page.get("total_pages"))
        continued.append(bool(page.get("cursor")) or (number or 0) < (count or 0))
        if plain_fields(value).get("data") == []:
            return
    elif "data" in plain_fields(value):
        continued.append(False)
    items = list(_items(value))
    for trace_id, kind, fields in items:
        if trace_id:
            traces.add(trace_id, [kind, fields])
    if not items:
        raise Refusal("it is no Langfuse trace or observation")
    if not all(trace_id for trace_id, _, _ in items):
        raise Refusal('it has an observation with no "traceId"')


def _items(value: Any, trace_id: str = "") -> Iterator[_Item]:
    fields = plain_fields(value)
    if fields.keys() >= {"id", "type", "start_time"}:
        if trace_id or "trace_id" in fields:
            yield name_in(fields.get("trace_id"), trace_id), "observation", fields
        return
    trace = plain_fields(fields.get("trace")) or fields
    if _is_trace(trace, fields):
        trace_id = name_in(trace.get("id"))
        yield trace_id, "trace", {key: trace.get(key) for key in ("name", "input", "output")}
    inner = list_in(fields.get("observations")) or list_in(trace.get("observations"))
    pages = (*list_in(value), *list_in(fields.get("data")), *list_in(fields.get("traces")))
    for item in (*inner, *pages):
        yield from _items(item, trace_id)
    for score in map(plain_fields, list_in(fields.get("scores")) or list_in(trace.get("scores"))):
        if owner := name_in(trace_id, score.get("trace_id")):
            yield owner, "score", score


def _is_trace(trace: dict[str, Any], holder: dict[str, Any]) -> bool:
    if not name_in(trace.get("id")):
        return False
    if "timestamp" in trace and trace.keys() & {"html_path", "bookmarked"}:
        return True
    observations = list_in(holder.get("observations"))
    return any(plain_fields(item).keys() >= {"type", "start_time"} for item in observations)


def _convert(trace_id: str, items: list[list[Any]], note: Note) -> dict[str, Any]:
    trace = {key: fields[key] for kind, fields in items if kind == "trace" for key in fields}
    observed = {name_in(fields["id"]): fields for kind, fields in items if kind == "observation"}
    spans = {key: span_of(trace_id, fields) for key, fields in observed.items()}
    if not observed:
        note(_NO_OBSERVATIONS)
    elif not any(map(_has_content, observed.values())):
        raise Refusal(_NO_CONTENT)
    named = with_agents([(span, metadata_of(observed[key])) for key, span in spans.items()])
    warnings = filter(None, (warning_of(span, observed[key]) for key, span in spans.items()))
    log = log_fields(with_answer(_under(trace_id, trace, [*named, *warnings])), note)
    verdicts = [_verdict(fields) for kind, fields in items if kind == "score"]
    references = [{"category": name, "reason": said} for name, said in dict.fromkeys(verdicts)]
    return log | {"references": [*log["references"], *references]}


def _has_content(observation: dict[str, Any]) -> bool:
    values = (observation.get("input"), observation.get("output"))
    return any(map(decoded, values)) or "attributes" in metadata_of(observation)


def _under(trace_id: str, trace: dict[str, Any], spans: list[Span]) -> list[Span]:
    """The trace's own input and output become a span above the others."""
    asked, answered = decoded(trace.get("input")), decoded(trace.get("output"))
    if not (asked or answered):
        return spans
    root = Span(
        trace_id=trace_id,
        id=f"trace {trace_id}",
        name=name_in(trace.get("name")),
        start=min((span.start for span in spans if span.start), default=None),
        end=max((span.end for span in spans if span.end), default=None),
        kind="chain",
        input=asked,
        output=answered,
    )
    adopted = {"parent_id": root.id}
    return [root, *(span if span.parent_id else span.model_copy(update=adopted) for span in spans)]


def _verdict(score: dict[str, Any]) -> tuple[str, str]:
    value = text_in(score.get("string_value") or score.get("value"))
    comment = text_in(score.get("comment"))
    return name_in(score.get("name")), f"Score: {value}\n\n{comment}".strip()


FORMAT = LogFormat("langfuse", _recognises, _read)
