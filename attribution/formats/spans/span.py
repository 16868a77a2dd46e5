"""A span: one timed piece of work in a trace, whichever tool recorded it."""

from typing import Any, Literal

from attribution.values import Value

SpanKind = Literal[
    "model", "tool", "agent", "handoff", "retriever", "guardrail", "grader", "chain", "noise"
]


class Event(Value):
    name: str
    attributes: dict[str, Any] = {}


class Span(Value):
    """`model_dump_json` and `model_validate_json` give it back unchanged."""

    trace_id: str
    id: str
    parent_id: str = ""
    name: str = ""
    start: float | None = None
    """In seconds since 1970, as is `end`."""
    end: float | None = None
    status: Literal["ok", "error"] | None = None
    status_message: str = ""
    service: str = ""
    attributes: dict[str, Any] = {}
    """Plain JSON values under dotted keys, by the GenAI or the OpenInference conventions."""
    events: tuple[Event, ...] = ()

    # A tracer with fields of its own gives these directly. They win over the attributes.
    kind: SpanKind | None = None
    agent: str = ""
    """The agent of this span and of those below it. A span of kind "agent" has its name."""
    input: Any = None
    """A model's messages in any shape, a tool's arguments, or what an agent was asked."""
    output: Any = None
    call_id: str = ""
    """Of the call that a tool's span answers. The tool is the span's name."""

    @property
    def duration(self) -> float | None:
        if self.start is None or self.end is None or self.end < self.start:
            return None
        return round(self.end - self.start, 6)
