"""The one conversion from the spans of a trace to a log."""

from collections.abc import Iterable
from typing import Any

from attribution.formats.conversations.messages import Message
from attribution.formats.conversations.transcript import Transcript
from attribution.formats.digging import name_in, unwrapped
from attribution.formats.fields import Note
from attribution.formats.problems import Refusal
from attribution.formats.spans import smolagents
from attribution.formats.spans.dotted import first_of
from attribution.formats.spans.doubles import mark_doubles
from attribution.formats.spans.graders import without_graders
from attribution.formats.spans.handoffs import Addresses
from attribution.formats.spans.model_calls import plain_output
from attribution.formats.spans.narrator import Narrator
from attribution.formats.spans.requests import answer_of, request_of
from attribution.formats.spans.span import Span
from attribution.formats.spans.tool_runs import call_of, result_of
from attribution.formats.spans.tree import Node, moments_of

_CAPTURE = (
    "Recording content is opt-in: set OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT=SPAN_ONLY "
    "and OTEL_SEMCONV_STABILITY_OPT_IN=gen_ai_latest_experimental, or turn on content capture in "
    "your own instrumentation, and run it again"
)
_CALLS = ("model", "tool", "retriever")
_MESSAGES = ("gen_ai.input.messages", "gen_ai.output.messages", "ai.prompt.messages")
_MODEL_NAMES = ("gen_ai.response.model", "llm.model_name", "gen_ai.request.model")


def log_fields(spans: Iterable[Span], note: Note) -> dict[str, Any]:
    """The fields of a `Draft`. Spans come in any order, and any of them may come twice."""
    work, verdicts = without_graders(spans)
    if verdicts and not work:
        raise Refusal("the whole trace is an evaluator's work, which annotators must not see")
    if verdicts:
        note("what its evaluators said went to the references, which annotators do not see")
    moments = moments_of(work)
    nodes = [node for node, starts in moments if starts]
    mark_doubles(nodes)
    calls = [node for node in nodes if node.kind in _CALLS and not node.is_double]
    models = [node for node in calls if node.kind == "model"]
    _require_content(nodes, calls)
    _note_gaps(calls, models, note)
    for node in models:
        node.agent = node.agent or smolagents.agent_in(node.inputs)

    told = Transcript()
    _open_with_task(told, nodes, models)
    narrator = Narrator(told, Addresses(node.agent for node in nodes))
    for node, starts in moments:
        (narrator.start if starts else narrator.end)(node)
    if not told.steps:
        raise Refusal(f"the trace holds no messages or tool calls. {_CAPTURE}")
    return {
        **told.fields(),
        "id": nodes[0].span.trace_id,
        "final_answer": _final_answer(calls) or told.last_answer,
        "metadata": _metadata(calls, models),
        "references": verdicts,
    }


def _require_content(nodes: list[Node], calls: list[Node]) -> None:
    if any(map(_has_content, nodes)):
        return
    if calls:
        raise Refusal(f"the trace has model or tool calls, but none of their content. {_CAPTURE}")
    raise Refusal(
        "no span of the trace is a model call, a tool call or an agent's work. "
        "Instrument the agents by the OpenTelemetry GenAI or the OpenInference conventions"
    )


def _has_content(node: Node) -> bool:
    if node.kind == "model":
        return bool(node.outputs or node.inputs)
    if node.kind in _CALLS:
        result = result_of(node)
        said = result.text if result and result.text != node.error else None
        return bool(unwrapped(call_of(node).arguments) or unwrapped(said))
    return node.kind != "noise" and bool(plain_output(node.span) or answer_of(node))


def _note_gaps(calls: list[Node], models: list[Node], note: Note) -> None:
    if any(not (node.outputs or node.error) for node in models):
        note("the reply of a model call was not recorded; its step says so")
    recorded = (node.span.attributes.get(key) for node in models for key in _MESSAGES)
    if any(text and isinstance(unwrapped(text), str) for text in recorded):
        note(
            "a model call's messages are not valid JSON and are shown as they are; "
            "OTEL_ATTRIBUTE_VALUE_LENGTH_LIMIT may have cut them short"
        )
    if any(node.span.parent_id and node.parent is None for node in calls):
        note("the parent of a call's span is missing, so the trace may be incomplete")


def _open_with_task(told: Transcript, nodes: list[Node], models: list[Node]) -> None:
    """What the outermost span was asked. A prompt often has that only inside a template."""
    opening = None
    for node in nodes:
        if node.kind in _CALLS:
            break
        if node.kind in ("agent", "chain") and (task := request_of(node)).strip():
            opening, told.task = node, task
            break
    tasks = (smolagents.task_in(node.inputs) for node in models[:3])
    told.task = told.task or next(filter(None, tasks), "")
    turns = [turn.text for turn in models[0].inputs if turn.role != "system"] if models else []
    # After earlier turns, the prompt itself puts the task in its place.
    if told.task and told.task not in turns[1:]:
        told.add(Message("user", told.task), time=opening.timing["time"] if opening else None)


def _final_answer(calls: list[Node]) -> str:
    """The output of the outermost span around the last call, if it has words."""
    answer, node = "", calls[-1].parent if calls else None
    while node:
        if node.kind in ("agent", "chain"):
            answer = answer_of(node) or answer
        node = node.parent
    return answer


def _metadata(calls: list[Node], models: list[Node]) -> dict[str, str]:
    facts = {
        "models": (name_in(first_of(node.span.attributes, *_MODEL_NAMES)) for node in models),
        "service": (n.span.service for n in calls if not n.span.service.startswith("unknown_")),
    }
    joined = {name: ", ".join(sorted(set(values) - {""})) for name, values in facts.items()}
    return {name: text for name, text in joined.items() if text}
