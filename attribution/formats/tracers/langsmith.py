"""LangSmith's runs: listed, nested by `child_runs`, or as `post` and `patch` events."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from attribution.formats.digging import list_in, name_in, object_in, seconds_in, text_in
from attribution.formats.documents import Document
from attribution.formats.fields import Note
from attribution.formats.grouping import Groups
from attribution.formats.log_format import Draft, LogFormat
from attribution.formats.problems import Refusal
from attribution.formats.spans.conversion import log_fields
from attribution.formats.spans.span import Span, SpanKind
from attribution.formats.spans.trace_files import drafts
from attribution.formats.tracers.exports import (
    gather,
    plain_fields,
    sampled_values,
    with_answer,
)
from attribution.formats.tracers.langchain import as_tool_run, with_agents

_LISTS = ("runs", "post", "patch", "child_runs")
_KINDS: dict[str, SpanKind] = {
    "llm": "model",
    "tool": "tool",
    "retriever": "retriever",
    **dict.fromkeys(("embedding", "prompt"), "noise"),
}
_KEPT = (
    *("id", "parent_run_id", "name", "run_type", "start_time", "end_time"),
    *("inputs", "outputs", "error", "status", "metadata"),
)


def _recognises(document: Document) -> bool:
    return any(
        "dotted_order" in run or ("run_type" in run and ("start_time" in run or "inputs" in run))
        for value in sampled_values(document)
        for run in _runs(value)
    )


def _read(document: Document) -> Iterator[Draft | Refusal]:
    # A run need not name its trace, which is then known only once every parent has been seen.
    above: dict[str, str] = {}
    with Groups(document.limits) as events, Groups(document.limits) as traces:
        damaged = False
        for refusal in gather(document, partial(_keep, events, above)):
            damaged = True
            yield refusal
        too_large = {}
        for run_id, parts in events:
            trace_id = _top(run_id, above)
            if isinstance(parts, Refusal):
                too_large[trace_id] = parts
            traces.add(trace_id, {} if isinstance(parts, Refusal) else _merged(parts))
        whole = ((trace_id, too_large.get(trace_id, runs)) for trace_id, runs in traces)
        yield from drafts(document, whole, _convert, damaged=damaged)


def _runs(value: Any, parent: str = "") -> Iterator[dict[str, Any]]:
    fields = plain_fields(value)
    run_id = name_in(fields.get("id"), fields.get("run_id"))
    if run_id:
        order = [part.partition("Z")[2] for part in text_in(fields.get("dotted_order")).split(".")]
        metadata = object_in(fields.get("extra")).get("metadata") or fields.get("custom_metadata")
        yield fields | {
            "id": run_id,
            "parent_run_id": name_in(fields.get("parent_run_id"), parent, *order[-2:-1]),
            "trace_id": name_in(fields.get("trace_id"), order[0]),
            "metadata": metadata or fields.get("metadata"),
        }
    for item in list_in(value) or [item for key in _LISTS for item in list_in(fields.get(key))]:
        yield from _runs(item, run_id)


def _keep(events: Groups, above: dict[str, str], value: Any) -> None:
    runs = list(_runs(value))
    if not runs:
        raise Refusal('it is no LangSmith run, which has an "id"')
    for run in runs:
        events.add(run["id"], {key: run[key] for key in _KEPT if run.get(key)})
        if higher := run["trace_id"] or run["parent_run_id"]:
            above[run["id"]] = higher


def _top(run_id: str, above: dict[str, str]) -> str:
    passed = set()
    while run_id in above and run_id not in passed:
        passed.add(run_id)
        run_id = above[run_id]
    above.update(dict.fromkeys(passed, run_id))
    return run_id


def _merged(parts: list[dict[str, Any]]) -> dict[str, Any]:
    """The part that ends a run is the later one, wherever it stands in the file."""
    ordered = sorted(parts, key=lambda part: "end_time" in part)
    metadata = {key: item for part in ordered for key, item in _metadata(part).items()}
    return {key: item for part in ordered for key, item in part.items()} | {"metadata": metadata}


def _metadata(run: dict[str, Any]) -> dict[str, Any]:
    return object_in(run.get("metadata"))


def _convert(trace_id: str, runs: list[dict[str, Any]], note: Note) -> dict[str, Any]:
    if not any(run.keys() & {"inputs", "outputs"} for run in runs):
        raise Refusal("its runs have no inputs or outputs; export them with --full")
    if any("run_type" not in run for run in runs):
        note('a run has no "run_type", as when its "post" is missing, so steps may be missing')
    spans = with_agents([(_span(trace_id, run), _metadata(run)) for run in runs])
    return log_fields(with_answer(list(spans)), note)


def _span(trace_id: str, run: dict[str, Any]) -> Span:
    failed = "error" in run or run.get("status") == "error"
    span = Span(
        trace_id=trace_id,
        id=run["id"],
        parent_id=run.get("parent_run_id", ""),
        name=name_in(run.get("name")),
        start=seconds_in(run.get("start_time")),
        end=seconds_in(run.get("end_time")),
        status="error" if failed else "ok" if run.get("status") == "success" else None,
        status_message=text_in(run.get("error")).partition("Traceback (most recent")[0].strip()
        or text_in(run.get("error")),
        kind=_KINDS.get(name_in(run.get("run_type")).casefold(), "chain"),
        attributes={"llm.model_name": _metadata(run).get("ls_model_name")},
        input=_bare(run.get("inputs"), "input", "prompts"),
        output=_bare(run.get("outputs"), "output", "outputs", "documents"),
    )
    if span.kind == "model":
        return span.model_copy(update={"output": _completion(span.output)})
    return as_tool_run(span) if span.kind == "tool" else span


def _bare(value: Any, *keys: str) -> Any:
    """LangSmith stores only objects, so it wraps any other value under one key."""
    fields = object_in(value)
    return next((fields[key] for key in keys if fields.keys() == {key}), value)


def _completion(output: Any) -> Any:
    """The text from a model that takes a prompt and not messages."""
    first = object_in(output).get("generations")
    while isinstance(first, list) and first:
        first = first[0]
    return first.get("text") if isinstance(first, dict) and not first.get("message") else output


FORMAT = LogFormat("langsmith", _recognises, _read)
