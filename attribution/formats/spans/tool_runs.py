"""What a span says a tool or a retriever was given, and what came of it."""

from dataclasses import replace
from typing import Any

from attribution.formats.conversations.message import paragraphs
from attribution.formats.conversations.messages import Call, Result, content_text, read_message
from attribution.formats.digging import list_in, name_in, object_in, objects_in, text_in, unwrapped
from attribution.formats.spans.dotted import first_of, listed_under
from attribution.formats.spans.model_calls import events_of, plain_input, plain_output
from attribution.formats.spans.tree import Node

_NAMES = ("gen_ai.tool.name", "tool.name", "ai.toolCall.name", "traceloop.entity.name")
_IDS = ("gen_ai.tool.call.id", "tool.id", "tool_call.id", "ai.toolCall.id")
_ARGUMENTS = (
    *("gen_ai.tool.call.arguments", "gcp.vertex.agent.tool_call_args", "tool_arguments"),
    *("ai.toolCall.args", "ai.toolCall.input", "gen_ai.retrieval.query.text", "reranker.query"),
)
_RESULTS = (
    *("gen_ai.tool.call.result", "gcp.vertex.agent.tool_response", "tool_response"),
    *("ai.toolCall.result", "ai.toolCall.output", "gen_ai.retrieval.documents"),
)
_MCP_RESULT = {"content", "isError", "structuredContent", "_meta", "meta"}


def call_of(node: Node) -> Call:
    span = node.span
    name = name_in(*map(span.attributes.get, _NAMES), span.name.removeprefix("execute_tool "))
    arguments = _given(
        span.input,
        first_of(span.attributes, *_ARGUMENTS),
        plain_input(span),
        _in_event(node, "gen_ai.tool.message", "content"),
    )
    call_id = name_in(span.call_id, first_of(span.attributes, *_IDS))
    if arguments is None:
        return next(
            (call for message in node.inputs for call in message.calls),
            Call(name or "tool", None, call_id),
        )
    return Call(name or "tool", _bare(arguments), call_id)


def result_of(node: Node) -> Result | None:
    """None if the span recorded neither a result nor an error."""
    span = node.span
    value = _given(
        _documents(node),
        span.output,
        first_of(span.attributes, *_RESULTS),
        plain_output(span),
        _in_event(node, "gen_ai.choice", "message"),
    )
    if value is None:
        result = next((result for said in node.outputs for result in said.results), None)
    else:
        result = _result(value)
    if result is None and not node.error:
        return None
    result = result or Result("")
    failed = "error" in (span.status, result.status, span.attributes.get("gen_ai.tool.status"))
    says_why = (node.error.partition(": ")[2] or node.error) in result.text
    return replace(
        result,
        text=result.text if says_why else paragraphs(result.text, node.error),
        status="error" if failed else span.status or result.status,
    )


def _given(*values: Any) -> Any:
    return next((value for value in values if value is not None), None)


def _in_event(node: Node, name: str, key: str) -> Any:
    return next((body.get(key) for event, body in events_of(node.span) if event == name), None)


def _bare(arguments: Any) -> Any:
    """Without the envelope in which a decorator records a Python call."""
    fields = object_in(unwrapped(arguments))
    if {"args", "kwargs"} <= fields.keys() and not (fields["args"] and fields["kwargs"]):
        return fields["args"] or fields["kwargs"]
    return arguments


def _result(value: Any) -> Result:
    inner = unwrapped(value)
    fields = object_in(inner)
    message = read_message(fields.get("output") if fields.keys() == {"output"} else fields)
    if message and len(message.results) == 1:  # LangChain's tools return a message
        return message.results[0]
    blocks = objects_in(fields.get("content"))
    if blocks and fields.keys() <= _MCP_RESULT and all("text" in block for block in blocks):
        return Result(content_text(blocks), status="error" if fields.get("isError") else None)
    is_blocks = isinstance(inner, list) and content_text(inner) != text_in(inner)
    return Result(content_text(inner if is_blocks else value))


def _documents(node: Node) -> str | None:
    if node.kind != "retriever":
        return None
    keys = ("retrieval.documents", "reranker.output_documents")
    listed = [item for key in keys for item in listed_under(node.span.attributes, key)]
    output = unwrapped(node.span.output)
    listed = listed or objects_in(list_in(output) or object_in(output).get("documents"))
    texts = [first_of(item, "document.content", "page_content") for item in listed]
    return paragraphs(*map(text_in, texts)) if texts and all(texts) else None
