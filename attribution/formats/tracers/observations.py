"""A Langfuse observation as a span."""

from typing import Any

from attribution.formats.digging import name_in, object_in, seconds_in, text_in, unwrapped
from attribution.formats.spans.conventions import kind_of
from attribution.formats.spans.span import Span, SpanKind
from attribution.formats.tracers.langchain import as_tool_run, tool_result_in

TYPES: dict[str, SpanKind] = {
    "GENERATION": "model",
    "TOOL": "tool",
    "AGENT": "agent",
    "RETRIEVER": "retriever",
    "GUARDRAIL": "guardrail",
    "EMBEDDING": "noise",
    "EVALUATOR": "grader",
    **dict.fromkeys(("SPAN", "CHAIN", "EVENT"), "chain"),
}
_KIND_KEYS = {"openinference.span.kind", "gen_ai.operation.name"}
_SCHEMA_KEYS = {"parameters", "input_schema"}


def type_of(observation: dict[str, Any]) -> str:
    return name_in(observation.get("type")).upper()


def metadata_of(observation: dict[str, Any]) -> dict[str, Any]:
    return object_in(unwrapped(observation.get("metadata")))


def decoded(value: Any) -> Any:
    """Langfuse may encode any value as JSON once or twice, even plain text."""
    for _ in range(2):
        if isinstance(value, str) and (value.startswith('"') or value == "null"):
            inner = unwrapped(f"[{value}]")
            value = inner[0] if isinstance(inner, list) and len(inner) == 1 else value
    return unwrapped(value)


def span_of(trace_id: str, observation: dict[str, Any]) -> Span:
    metadata = metadata_of(observation)
    # What came in over OpenTelemetry keeps its attributes, which say more than Langfuse's fields.
    attributes = object_in(unwrapped(metadata.get("attributes")))
    kind = TYPES.get(type_of(observation), "chain")
    if kind == "agent" and "langgraph_node" in metadata:
        kind = "chain"  # Langfuse takes any node with "agent" in its name for one
    asked = decoded(observation.get("input"))
    if kind == "model":
        listed = any(key.startswith("llm.input_messages.") for key in attributes)
        asked = None if listed else _without_tool_definitions(asked)
    model = {"llm.model_name": name} if (name := name_in(observation.get("model"))) else {}
    level, said = name_in(observation.get("level")).upper(), observation.get("status_message")
    output = decoded(observation.get("output"))
    if type_of(observation) == "EVENT" and output is None:
        asked, output = None, asked
    span = Span(
        trace_id=trace_id,
        id=name_in(observation.get("id")),
        parent_id=name_in(observation.get("parent_observation_id")),
        name=name_in(observation.get("name")),
        start=seconds_in(observation.get("start_time")),
        end=seconds_in(observation.get("end_time")),
        status="error" if level == "ERROR" else None,
        status_message=text_in(said),
        attributes=model | attributes,
        kind=None if _is_left_to(attributes, kind) else kind,
        input=asked,
        output=output,
    )
    return as_tool_run(span) if span.kind == "tool" or _is_untyped_tool(span, metadata) else span


def warning_of(span: Span, observation: dict[str, Any]) -> Span | None:
    """What a warning said, as a span of its own that follows the observation."""
    if name_in(observation.get("level")).upper() != "WARNING" or not span.status_message:
        return None
    if kind_of(span) == "grader":
        return None
    moment = span.end or span.start
    return Span(
        trace_id=span.trace_id,
        id=f"warning {span.id}",
        parent_id=span.parent_id,
        name=span.name,
        start=moment,
        end=moment,
        kind="chain",
        output=f"Warning: {span.status_message}",
    )


def _is_left_to(attributes: dict[str, Any], kind: SpanKind) -> bool:
    if kind == "grader":
        return False
    return bool(attributes) if kind == "chain" else not _KIND_KEYS.isdisjoint(attributes)


def _is_untyped_tool(span: Span, metadata: dict[str, Any]) -> bool:
    """Older SDKs record a LangChain tool as a plain span. LangChain gives only tools a colour."""
    if span.kind != "chain":
        return False
    return "color" in metadata or (
        "tool_call_id" in object_in(span.output) and tool_result_in(span.output) is not None
    )


def _without_tool_definitions(messages: Any) -> Any:
    """Langfuse's LangChain handler appends each tool's schema as if it were a message."""
    if not isinstance(messages, list):
        return messages
    return [message for message in messages if not _defines_a_tool(object_in(message))]


def _defines_a_tool(message: dict[str, Any]) -> bool:
    if message.get("role") != "tool" or "tool_call_id" in message:
        return False
    content = object_in(unwrapped(message.get("content")))
    keys = (object_in(content.get("function")) or content).keys()
    return "function_declarations" in keys or ("name" in keys and not _SCHEMA_KEYS.isdisjoint(keys))
