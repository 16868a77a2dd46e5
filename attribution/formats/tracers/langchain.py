"""What LangChain and LangGraph put into a trace, whichever service holds it."""

from collections.abc import Iterator
from typing import Any

from attribution.formats.conversations.messages import Result, read_message
from attribution.formats.digging import list_in, name_in, object_in, text_in
from attribution.formats.spans.span import Span

# The parts of one agent's loop, as the prebuilt graphs and the tutorials name them.
_PARTS = {
    *("agent", "model", "llm", "chatbot", "call_model", "callmodel", "call_llm", "llm_call"),
    *("model_request", "tools", "tool", "tool_node", "action", "__start__", "langgraph"),
    *("pre_model_hook", "post_model_hook", "generate_structured_response"),
}
# These only say whether the model called a tool, which its step shows.
_LOOP_EDGES = {"should_continue", "shouldContinue", "tools_condition", "route_tools"}


def with_agents(spans: list[tuple[Span, dict[str, Any]]]) -> Iterator[Span]:
    """Name agents from each span's metadata. A node is one only if it calls a model."""
    callers = {node for span, facts in spans if span.kind == "model" for node in _nodes(facts)}
    for span, facts in spans:
        nodes = [node for node in _nodes(facts) if node in callers]
        agent = name_in(facts.get("lc_agent_name"), *reversed(nodes))
        is_edge = span.kind == "chain" and span.name in _LOOP_EDGES and span.status != "error"
        yield span.model_copy(update={"agent": agent, "kind": "noise" if is_edge else span.kind})


def tool_result_in(output: Any) -> Result | None:
    """The ToolMessage that a tool returned, by itself or at the end of a Command's update."""
    updated = list_in(object_in(object_in(output).get("update")).get("messages"))
    message = read_message(updated[-1] if updated else output)
    return message.results[0] if message and len(message.results) == 1 else None


def as_tool_run(span: Span) -> Span:
    changes: dict[str, Any] = {"kind": "tool"}
    if result := tool_result_in(span.output):
        status = "error" if span.status == "error" else result.status or span.status
        changes |= {"output": result.text, "call_id": result.id, "status": status}
    return span.model_copy(update=changes)


def _nodes(metadata: dict[str, Any]) -> list[str]:
    """From the outermost graph inwards. A namespace reads `team:id|writer:id`."""
    path = text_in(metadata.get("langgraph_checkpoint_ns")).split("|")
    names = [*(part.partition(":")[0] for part in path), name_in(metadata.get("langgraph_node"))]
    return [name for name in names if _could_be_agent(name)]


def _could_be_agent(name: str) -> bool:
    is_hook = ".before_" in name or ".after_" in name
    return bool(name) and not (name.isdigit() or is_hook or name.casefold() in _PARTS)
