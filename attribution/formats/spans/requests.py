"""What an agent or a chain was asked and what it answered, where a span says so in words."""

from typing import Any

from attribution.formats.conversations.messages import Message, read_messages
from attribution.formats.digging import list_in, object_in, text_in, unwrapped
from attribution.formats.spans.dotted import first_of
from attribution.formats.spans.model_calls import plain_input, plain_output
from attribution.formats.spans.tree import Node

_ASKED = ("task", "question", "query", "input", "prompt", "user_input", "message", "new_message")
_ANSWERED = ("final_answer", "final_output", "answer", "output", "result", "response", "raw")
_ENVELOPES = ("inputs", "outputs", "kwargs", "args")


def request_of(node: Node) -> str:
    value = plain_input(node.span) or node.span.attributes.get("ai.prompt")
    messages = _messages(value, "user", _ASKED) if value else node.inputs
    return next((message.text for message in messages if message.role == "user"), "")


def answer_of(node: Node) -> str:
    value = plain_output(node.span) or node.span.attributes.get("final_result")
    messages = _messages(value, "assistant", _ANSWERED) if value else node.outputs
    return messages[-1].text if messages and messages[-1].role == "assistant" else ""


def _messages(value: Any, role: str, keys: tuple[str, ...]) -> list[Message]:
    """Nothing, if the value is a program's state and no one's words."""
    for _ in range(3):
        inner = unwrapped(value)
        if inner is not None and not isinstance(inner, dict | list):
            return [Message(role, text_in(inner))]
        if messages := read_messages(inner):
            return messages
        filled = {key: item for key, item in object_in(inner).items() if item not in ([], {})}
        items = list_in(inner)
        value = items[0] if len(items) == 1 else first_of(filled, *keys, *_ENVELOPES)
    return []
