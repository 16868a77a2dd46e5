"""The messages and events of AutoGen 0.4 and later."""

from typing import Any

from attribution.formats.conversations.message import Message, Result, paragraphs
from attribution.formats.conversations.parts import call_in, content_text, result_in
from attribution.formats.conversations.turns import Turn, time_of
from attribution.formats.digging import list_in, name_in, object_in, objects_in, text_in

_KINDS = {
    "ThoughtEvent": "reasoning",
    "StopMessage": "decision",
    "SelectSpeakerEvent": "decision",
    "SelectorEvent": "reasoning",
    "MemoryQueryEvent": "state",
    "UserInputRequestedEvent": "state",
}
_WITHOUT_SOURCE = {"SystemMessage": "system", "FunctionExecutionResultMessage": "tool"}


def is_event(item: Any) -> bool:
    fields = object_in(item)
    if "role" in fields or not ("content" in fields or "result" in fields):
        return False
    kind, source = name_in(fields.get("type")), fields.get("source")
    if not isinstance(source, str):
        return kind in _WITHOUT_SOURCE
    # An agent's name is an identifier, which tells it from the source of a document.
    return "Message" in kind or "Event" in kind or (not kind and source.isidentifier())


def is_chunk(item: Any) -> bool:
    """A piece of a streamed message, which follows whole."""
    return object_in(item).get("type") == "ModelClientStreamingChunkEvent"


def event_turn(event: dict[str, Any]) -> Turn:
    kind, source = name_in(event.get("type")), name_in(event.get("source"))
    content = event.get("content")
    parts = objects_in(content)
    calls = tuple(call_in(part) for part in parts if "arguments" in part)
    results = tuple(result_in(part) for part in parts if "call_id" in part)
    if kind == "CodeExecutionEvent":
        ran = object_in(event.get("result"))
        status = None if "exit_code" not in ran else "error" if ran["exit_code"] else "ok"
        results = (Result(text_in(ran.get("output")), "code execution", status=status),)
    role = "user" if source.casefold() == "user" or kind == "UserMessage" else "assistant"
    message = Message(
        "tool" if results else _WITHOUT_SOURCE.get(kind, role),
        "" if calls or results else _text(content),
        source,
        text_in(event.get("thought")),
        calls,
        results,
    )
    chosen = list_in(content) if kind == "SelectSpeakerEvent" else []
    recipient = name_in(event.get("target"), *(chosen if len(chosen) == 1 else ()))
    fields = {"kind": _KINDS.get(kind), "recipient": recipient or None, "time": time_of(event)}
    return Turn(message, fields)


def _text(content: Any) -> str:
    if not isinstance(content, list):
        return content_text(content)
    images = [object_in(part).keys() == {"data"} for part in content]
    shown = zip(content, images, strict=True)
    return paragraphs(*("[image]" if image else content_text(part) for part, image in shown))
