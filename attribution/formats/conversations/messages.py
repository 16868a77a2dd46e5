"""Messages from the JSON of OpenAI, Anthropic, Gemini, Bedrock, GenAI, LangChain and Vercel."""

from collections.abc import Iterator
from typing import Any

from attribution.formats.conversations.message import Call, Message, Result, paragraphs
from attribution.formats.conversations.parts import (
    Part,
    Reasoning,
    call_in,
    content_text,
    first_of,
    is_item,
    parts_in,
    result_in,
)
from attribution.formats.digging import list_in, name_in, object_in, objects_in, unwrapped

__all__ = ["Call", "Known", "Message", "Result", "content_text", "read_message", "read_messages"]

Known = dict[str, list[Message]]
"""The messages of each item met so far, since the prompts of one run repeat each other."""

_ROLES = {
    **dict.fromkeys(("system", "developer"), "system"),
    **dict.fromkeys(("user", "human"), "user"),
    **dict.fromkeys(("assistant", "ai", "model", "gpt"), "assistant"),
    **dict.fromkeys(("tool", "function", "ipython"), "tool"),
}
_BODY_KEYS = ("content", "parts", "tool_calls", "toolCalls", "function_call", "text", "refusal")
_SYSTEM_KEYS = ("system", "instructions", "system_instruction", "systemInstruction")
_WRAPPER_KEYS = (
    *("messages", "choices", "candidates", "generations", "contents"),
    *("message", "output", "input"),
)


def read_messages(value: Any, role: str = "", known: Known | None = None) -> list[Message]:
    """The messages in a message, a list, a request or a response, or in the JSON text of one.

    A value that holds none gives none, or, given a `role`, one message that shows the value.
    """
    found = list(_messages(unwrapped(value), known))
    if found or not role or value in (None, "", [], {}):
        return found
    return [_assemble(role, "", list(parts_in(value)))]


def read_message(value: Any) -> Message | None:
    """One item of a list of messages, or None if it is no message."""
    fields = _unpacked(value)
    role = _role(fields)
    if role == "tool":
        return _tool_message(fields)
    if role and any(key in fields for key in _BODY_KEYS):
        return _assemble(role, name_in(fields.get("name")), _parts(fields))
    if is_item(fields):
        parts = list(parts_in(fields))
        return _assemble("tool" if isinstance(parts[0], Result) else "assistant", "", parts)
    return None


def _messages(value: Any, known: Known | None) -> Iterator[Message]:
    if message := read_message(value):
        yield message
    elif isinstance(value, list):
        read = [_in_item(item, known) for item in value]
        for item, messages in zip(value, read, strict=True) if any(map(bool, read)) else ():
            # Among messages, an item of unknown shape is shown rather than lost.
            yield from messages or ([Message("unknown", content_text(item))] if item else [])
    elif isinstance(value, dict):
        yield from _unwrap(value, known)


def _in_item(item: Any, known: Known | None) -> list[Message]:
    if known is None or not isinstance(item, dict):
        return list(_messages(item, known))
    if (key := repr(item)) not in known:
        known[key] = list(_messages(item, None))
    return known[key]


def _unwrap(fields: dict[str, Any], known: Known | None) -> Iterator[Message]:
    keys = _WRAPPER_KEYS + (("content",) if isinstance(fields.get("content"), dict) else ())
    for key in keys:
        if messages := list(_messages(fields.get(key), known)):
            system = first_of({**object_in(fields.get("config")), **fields}, *_SYSTEM_KEYS)
            # A response repeats its request's instructions.
            if system and key != "output":
                yield Message("system", content_text(object_in(system).get("parts", system)))
            yield from messages
            return


def _unpacked(value: Any) -> dict[str, Any]:
    """A message's own fields, out of LangChain's envelopes."""
    if isinstance(value, list) and len(value) == 2 and name_in(value[0]) in _ROLES:
        return {"role": value[0], "content": value[1]}
    fields = object_in(value)
    if "lc" in fields and (path := list_in(fields.get("id"))):
        return {**object_in(fields.get("kwargs")), "type": path[-1]}
    if "content" in (data := object_in(fields.get("data"))) and "type" in fields:
        return {**data, "type": fields["type"]}
    if isinstance(fields.get("from"), str) and "value" in fields:
        return {"role": fields["from"], "content": fields["value"]}
    return fields


def _role(fields: dict[str, Any]) -> str:
    if role := name_in(fields.get("role")):
        return _ROLES.get(role.casefold().removeprefix("messagerole."), role)
    kind = name_in(fields.get("type")).casefold().removesuffix("chunk").removesuffix("message")
    return _ROLES.get(kind, "") if "content" in fields else ""


def _parts(fields: dict[str, Any]) -> list[Part]:
    extra = object_in(fields.get("additional_kwargs"))
    parts = list(parts_in(fields.get("parts") or first_of(fields, "content", "text")))
    thought = first_of({**extra, **fields}, "reasoning_content", "reasoning", "thinking")
    if isinstance(thought, str) and not any(isinstance(part, Reasoning) for part in parts):
        parts.append(Reasoning(thought))
    parts += parts_in(fields.get("refusal") or object_in(fields.get("audio")).get("transcript"))
    listed = objects_in(unwrapped(first_of(fields, "tool_calls", "toolCalls")))
    listed += objects_in(fields.get("invalid_tool_calls"))
    listed = listed or objects_in(extra.get("tool_calls"))
    listed = listed or objects_in([fields.get("function_call") or extra.get("function_call")])
    if listed:
        # LangChain has each call both among the blocks and in the list.
        calls = [call_in(call) for call in listed]
        ids = {"", *(call.id for call in calls)}
        parts = [part for part in parts if not (isinstance(part, Call) and part.id in ids)]
        parts += calls
    return parts


def _tool_message(fields: dict[str, Any]) -> Message:
    if several := objects_in(first_of(fields, "tool_responses", "tool_messages")):
        return Message("tool", results=tuple(map(result_in, several)))
    parts = list(parts_in(first_of(fields, "parts", "content")))
    if any(isinstance(part, Result) for part in parts):
        return _assemble("tool", "", parts)
    return Message("tool", results=(result_in(fields),))


def _assemble(role: str, name: str, parts: list[Part]) -> Message:
    return Message(
        role,
        paragraphs(*(part for part in parts if isinstance(part, str))),
        name,
        paragraphs(*(part.text for part in parts if isinstance(part, Reasoning))),
        tuple(part for part in parts if isinstance(part, Call)),
        tuple(part for part in parts if isinstance(part, Result)),
    )
