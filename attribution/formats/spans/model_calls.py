"""The messages that a span says a model was given, and those that it gave back."""

from collections.abc import Iterator
from typing import Any

from attribution.formats.conversations.messages import Known, Message, content_text, read_messages
from attribution.formats.digging import list_in, object_in, objects_in, text_in, unwrapped
from attribution.formats.spans import smolagents
from attribution.formats.spans.dotted import dotted, first_of, listed_under
from attribution.formats.spans.span import Span

_CHOICE = "gen_ai.choice"
_ROLES = {f"gen_ai.{role}.message": role for role in ("system", "user", "assistant", "tool")}
_HOLDERS = ("gen_ai.client.inference.operation.details", "gen_ai.content.")
_INPUT_VALUES = ("traceloop.entity.input", "langfuse.observation.input", "input.value")
_OUTPUT_VALUES = ("traceloop.entity.output", "langfuse.observation.output", "output.value")


def inputs_of(span: Span, known: Known | None = None) -> list[Message]:
    attributes = all_attributes(span)
    messages = _first_messages(
        "user",
        span.input,
        attributes.get("gen_ai.input.messages"),
        _indexed(attributes, "llm.input_messages", "user"),
        _indexed(attributes, "gen_ai.prompt", "user"),
        [_from_event(name, body) for name, body in events_of(span) if name in _ROLES],
        first_of(attributes, "ai.prompt.messages", "gcp.vertex.agent.llm_request", "gen_ai.prompt"),
        "\n\n".join(map(text_in, list_in(attributes.get("llm.prompts")))),
        plain_input(span),
        known=known,
    )
    system = content_text(unwrapped(attributes.get("gen_ai.system_instructions")) or None)
    if system and not any(message.role == "system" for message in messages):
        messages.insert(0, Message("system", system))
    return smolagents.with_results(messages)


def outputs_of(span: Span) -> list[Message]:
    attributes = all_attributes(span)
    return _first_messages(
        "assistant",
        span.output,
        attributes.get("gen_ai.output.messages"),
        _indexed(attributes, "llm.output_messages", "assistant"),
        _indexed(attributes, "gen_ai.completion", "assistant"),
        [_from_event(name, body) for name, body in events_of(span) if name == _CHOICE],
        {
            "role": "assistant",
            "content": first_of(attributes, "ai.response.text", "ai.response.object"),
            "reasoning": attributes.get("ai.response.reasoning"),
            "tool_calls": attributes.get("ai.response.toolCalls"),
        },
        first_of(attributes, "gcp.vertex.agent.llm_response", "gen_ai.completion"),
        plain_output(span),
    )


def plain_input(span: Span) -> Any:
    return first_of(span.attributes, *_INPUT_VALUES) if span.input is None else span.input


def plain_output(span: Span) -> Any:
    return first_of(span.attributes, *_OUTPUT_VALUES) if span.output is None else span.output


def all_attributes(span: Span) -> dict[str, Any]:
    """With those that the conventions let an event carry instead."""
    events = (event for event in span.events if event.name.startswith(_HOLDERS))
    return {key: item for e in events for key, item in e.attributes.items()} | span.attributes


def events_of(span: Span) -> Iterator[tuple[str, dict[str, Any]]]:
    for event in span.events:
        packed = object_in(unwrapped(event.attributes.get("gen_ai.event.content")))
        yield event.name, event.attributes | packed
    for body in objects_in(unwrapped(span.attributes.get("events"))):  # Pydantic AI before 1.0
        yield text_in(body.get("event.name")), body


def _first_messages(role: str, *values: Any, known: Known | None = None) -> list[Message]:
    for value in values:
        if (inner := unwrapped(value)) not in (None, "", [], {}):
            found = read_messages(inner, known=known) or read_messages(value, role)
            if messages := [message for message in found if not message.is_empty]:
                return messages
    return []


def _from_event(name: str, body: dict[str, Any]) -> dict[str, Any]:
    if name == _CHOICE:
        message = unwrapped(body.get("message"))
        is_whole = object_in(message).keys() & {"role", "content", "tool_calls"}
        body = message if is_whole else {"content": body.get("message", body.get("content"))}
    content = body.get("content")
    blocks = unwrapped(content)
    are_blocks = isinstance(blocks, list) and any(map(_is_block, objects_in(blocks)))
    role = _ROLES.get(name, "assistant")
    return {**body, "role": role, "content": blocks if are_blocks else content}


def _is_block(block: dict[str, Any]) -> bool:
    return bool(block.keys() & {"text", "toolUse", "toolResult", "reasoningContent", "image_url"})


def _indexed(attributes: dict[str, Any], key: str, role: str) -> list[dict[str, Any]]:
    """OpenInference's and OpenLLMetry's numbered keys, as chat messages."""
    messages = []
    for item in listed_under(attributes, key):
        fields = _without("message.", item)
        content = fields.get("content")
        blocks = unwrapped(content)
        # OpenLLMetry writes a list of blocks as JSON text.
        if not (isinstance(blocks, list) and any("type" in b for b in objects_in(blocks))):
            blocks = [content]
        parts = [_block(_without("message_content.", p)) for p in listed_under(fields, "contents")]
        parts = [part for part in parts if content is None or part.get("text") != content]
        calls = [_call(_without("tool_call.", call)) for call in listed_under(fields, "tool_calls")]
        if name := first_of(fields, "function_call_name", "function_call.name"):
            given = first_of(fields, "function_call_arguments_json", "function_call.arguments")
            calls.append({"name": name, "arguments": given})
        is_result = "tool_call_id" in fields and not calls
        messages.append(
            {
                **fields,
                "role": "tool" if is_result else fields.get("role") or role,
                "content": [*blocks, *parts] if parts or blocks != [content] else content,
                "tool_calls": calls,
            }
        )
    return messages


def _block(fields: dict[str, Any]) -> dict[str, Any]:
    if fields.get("type") == "image":
        return {"type": "image", "url": fields.get("image.image.url")}
    return {"type": fields.get("type") or "text", "text": fields.get("text")}


def _call(fields: dict[str, Any]) -> dict[str, Any]:
    return _without("function.", fields)


def _without(prefix: str, fields: dict[str, Any]) -> dict[str, Any]:
    return {key.removeprefix(prefix): value for key, value in dotted(fields).items()}
