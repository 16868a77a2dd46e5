"""The one conversion from the spans of a trace to a log."""

from collections.abc import Iterable
from typing import Any

from attribution.formats.digging import iso_time, name_in, text_in
from attribution.formats.fields import Note
from attribution.formats.problems import Refusal
from attribution.formats.spans.span import Span

_OUTPUTS = ("gen_ai.output.messages", "gen_ai.tool.call.result", "output.value")


def log_fields(spans: Iterable[Span], note: Note) -> dict[str, Any]:
    """The fields of a `Draft`. Spans come in any order, and any of them may come twice."""
    ordered = sorted({span.id: span for span in spans}.values(), key=lambda span: span.start or 0)
    steps = []
    for span in ordered:
        outputs = (span.output, *map(span.attributes.get, _OUTPUTS))
        if content := text_in(next(filter(None, outputs), None)):
            agent = name_in(span.agent, span.attributes.get("gen_ai.agent.name"), "assistant")
            steps.append({"agent": agent, "content": content, "time": iso_time(span.start)})
    if not steps:
        raise Refusal("the trace holds no messages or tool calls; turn on content capture")
    return {"id": ordered[0].trace_id, "task": text_in(ordered[0].input), "steps": steps}
