"""What a span is and whose it is, by the conventions of each instrumentation."""

import re

from attribution.formats.conversations.message import paragraphs
from attribution.formats.digging import name_in, object_in, text_in, unwrapped
from attribution.formats.spans.dotted import first_of
from attribution.formats.spans.span import Span, SpanKind

_KIND_KEYS = (
    *("openinference.span.kind", "gen_ai.operation.name", "traceloop.span.kind"),
    *("llm.request.type", "langfuse.observation.type"),
)
_WORDS: dict[SpanKind, tuple[str, ...]] = {
    "model": ("llm", "chat", "text_completion", "completion", "generate_content", "generation"),
    "tool": ("tool", "execute_tool"),
    "agent": ("agent", "invoke_agent"),
    "handoff": ("handoff", "agent_handoff"),
    "retriever": ("retriever", "retrieval", "reranker"),
    "guardrail": ("guardrail",),
    "chain": ("chain", "workflow", "invoke_workflow", "task", "execute_event_loop_cycle"),
    "noise": ("embedding", "embeddings", "create_agent"),
}
_KINDS = {word: kind for kind, words in _WORDS.items() for word in words}
_MODEL_KEYS = (
    *("gen_ai.prompt", "gen_ai.completion", "gen_ai.input.", "gen_ai.output."),
    *("llm.input_messages", "llm.output_messages", "gcp.vertex.agent.llm_request"),
    *("gen_ai.request.model", "ai.prompt.messages"),
)
_TRANSPORT_KEYS = ("http.", "url.", "rpc.", "messaging.", "db.", "net.", "network.", "asgi.")
_AROUND_A_NAME = re.compile(r"^(?:invoke_agent\b ?|agent_run \[)|(?:\.run|\.agent|\])$")
# The parts of a framework's loop, which are not agents of their own.
_ROUTINE = {"agent", "agent run", "tools", "model", "call_model", "__start__", "langgraph"}


def kind_of(span: Span) -> SpanKind:
    attributes = span.attributes
    if any(text_in(attributes.get(key)).lower() == "evaluator" for key in _KIND_KEYS):
        return "grader"
    if span.kind:
        return span.kind
    if "gen_ai.handoff.to_agent" in attributes or span.name.startswith("handoff to "):
        return "handoff"
    if span.name.startswith("execute_tool (merged"):  # Google ADK's second copy of parallel calls
        return "noise"
    for key in _KIND_KEYS:
        if kind := _KINDS.get(text_in(attributes.get(key)).lower()):
            return kind
    if first_of(attributes, "gen_ai.tool.name", "ai.toolCall.name"):
        return "tool"
    if operation := text_in(attributes.get("ai.operationId")):
        return "model" if operation.endswith((".doGenerate", ".doStream")) else "chain"
    if span.name == "agent run" or span.name.startswith(("invoke_agent", "agent_run [")):
        return "agent"
    if any(key.startswith(_MODEL_KEYS) for key in attributes):
        return "model"
    is_transport = any(key.startswith(_TRANSPORT_KEYS) for key in attributes)
    is_transport = is_transport or span.name.startswith("a2a.")
    return "noise" if is_transport and "input.value" not in attributes else "chain"


def agent_of(span: Span, kind: SpanKind) -> str:
    """The agent that this very span names, if any."""
    attributes = span.attributes
    if span.agent:
        return name_in(span.agent)
    names = [attributes.get(key) for key in ("gen_ai.agent.name", "agent.name")]
    if kind == "agent":
        keys = ("agent_name", "graph.node.id", "traceloop.entity.name")
        names += [*map(attributes.get, keys), _AROUND_A_NAME.sub("", span.name)]
    metadata = object_in(unwrapped(attributes.get("metadata")))
    # LangGraph's path of nodes: "researcher:ID|tools:ID".
    path = text_in(metadata.get("langgraph_checkpoint_ns")).split("|")
    names += [metadata.get("lc_agent_name"), *(node.partition(":")[0] for node in reversed(path))]
    names.append(attributes.get("ai.telemetry.functionId"))
    return name_in(*(name for name in names if text_in(name).lower() not in _ROUTINE))


def error_of(span: Span) -> str:
    """What went wrong, or nothing. A span that succeeded may still have met an exception."""
    said: dict[str, None] = {}
    for event in span.events:
        if event.name == "exception":
            parts = (text_in(event.attributes.get(f"exception.{k}")) for k in ("type", "message"))
            trace = text_in(event.attributes.get("exception.stacktrace"))
            said[": ".join(filter(None, parts)) or trace] = None
    exceptions = paragraphs(*said)
    if span.status != "error":
        return exceptions
    message = span.status_message.strip()
    # The status usually repeats the exception, with or without its type.
    is_traceback = exceptions and "Traceback (most recent call last)" in message
    if is_traceback or (message.partition(": ")[2] or message) in exceptions:
        message = ""
    unexplained = text_in(span.attributes.get("error.type")) or "Failed, with no reason recorded."
    return paragraphs(exceptions, message) or unexplained
