"""The blocks that a message's content is made of, in every vendor's spelling."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from attribution.formats.conversations.message import Call, Result, paragraphs
from attribution.formats.digging import name_in, object_in, objects_in, text_in


@dataclass(frozen=True)
class Reasoning:
    text: str


Part = str | Reasoning | Call | Result

_TEXTS = {"text", "input_text", "output_text", "summary_text", "reasoning_text", "refusal"}
_THOUGHTS = {"thinking", "reasoning", "redacted_thinking", "redacted_reasoning"}
_CALL_ENDS = ("tool_use", "_call", "tool_call_chunk")
_RESULT_ENDS = ("tool_result", "_call_output", "_call_response", "tool_return", "function_result")
_MEDIA = {
    **dict.fromkeys(("image", "image_url", "input_image", "computer_screenshot"), "image"),
    **dict.fromkeys(("audio", "input_audio", "output_audio"), "audio"),
    **dict.fromkeys(("file", "input_file", "document", "blob", "uri", "media"), "file"),
    **dict.fromkeys(("inline_data", "inlineData", "file_data", "fileData"), "file"),
    "video": "video",
}
# Gemini and Bedrock name a block's kind by its only key.
_CALL_KEYS = ("functionCall", "function_call", "toolUse")
_RESULT_KEYS = ("functionResponse", "function_response", "toolResult")
_ID_KEYS = ("tool_call_id", "tool_use_id", "call_id", "toolCallId", "toolUseId", "id")
_NOISE = ("signature", "thoughtSignature", "thought_signature", "cache_control", "cachePoint")
_DATA_URL = re.compile(r"data:(\w{1,20})/[\w.+-]{1,80};base64,[A-Za-z0-9+/=]{64,}")


def first_of(fields: dict[str, Any], *keys: str) -> Any:
    return next((fields[key] for key in keys if fields.get(key) is not None), None)


def without_blobs(text: str) -> str:
    return _DATA_URL.sub(r"[\1]", text) if ";base64," in text else text


def parts_in(content: Any) -> Iterator[Part]:
    for block in content if isinstance(content, list) else [content]:
        if isinstance(block, dict):
            yield from _block(block)
        elif block is not None:
            yield without_blobs(text_in(block))


def content_text(content: Any) -> str:
    """The text of content blocks. Any other value, such as a tool's rows, is shown as JSON."""
    blocks = content if isinstance(content, list) else [content]
    if any(isinstance(block, dict) and _is_content(block) for block in blocks):
        parts = parts_in(content)
        return paragraphs(*(part if isinstance(part, str) else _shown(part) for part in parts))
    return without_blobs(text_in(_quiet(content)))


def call_in(fields: dict[str, Any]) -> Call:
    inner = object_in(first_of(fields, "function", "custom")) or fields
    names = (inner.get(key) for key in ("name", "toolName", "tool_name", "function"))
    name = name_in(*names) or _kind(fields).removesuffix("_call") or "tool"
    keys = ("arguments", "args", "input", "parameters", "action", "queries", "code")
    return Call(name, first_of(inner, *keys), name_in(first_of(fields, *_ID_KEYS)))


def result_in(fields: dict[str, Any]) -> Result:
    value = first_of(fields, "content", "response", "result", "output", "parts")
    status = _status(fields)
    wrapper = object_in(value)
    if wrapper.keys() == {"type", "value"}:
        value = wrapper["value"]
    if "error" in _kind(wrapper) and _kind(fields):
        status = "error"
    error = first_of(fields, "error", "errorText")
    said = "" if isinstance(error, bool) else text_in(object_in(error).get("message") or error)
    text = content_text(value)
    return Result(
        text if said in text else paragraphs(text, said),
        name_in(*(fields.get(key) for key in ("name", "toolName", "tool_name", "function"))),
        name_in(first_of(fields, *_ID_KEYS)),
        status,
    )


def is_item(fields: dict[str, Any]) -> bool:
    """Whether it is a call, a result or reasoning that stands in a list of messages by itself."""
    return _kind(fields) == "reasoning" or _kind(fields).endswith(_CALL_ENDS + _RESULT_ENDS)


def _kind(block: dict[str, Any]) -> str:
    return name_in(first_of(block, "type", "part_kind")).replace("-", "_")


def _status(fields: dict[str, Any]) -> str | None:
    flag = first_of(fields, "is_error", "isError", "error", "errorText")
    if flag or fields.get("status") in ("error", "failed"):
        return "error"
    return "ok" if flag is False or fields.get("status") in ("success", "ok") else None


def _is_content(block: dict[str, Any]) -> bool:
    kind = _kind(block)
    if kind in _TEXTS:
        return isinstance(first_of(block, "text", "content", "refusal"), str)
    if kind in ("image", "document"):
        return isinstance(block.get("source"), dict) or "data" in block or kind in block
    if kind in ("image_url", "input_image", "input_file", "computer_screenshot"):
        return True
    return kind == "web_search_result" or block.keys() in ({"text"}, {"json"}, {"image"})


def _block(block: dict[str, Any]) -> Iterator[Part]:
    kind = _kind(block)
    if kind in _THOUGHTS or block.get("thought") is True or block.get("reasoningContent"):
        yield Reasoning(_thought(block))
    elif kind.endswith(_RESULT_ENDS):
        yield result_in(block)
    elif kind.endswith(_CALL_ENDS) or (kind == "function" and "function" in block):
        yield from _call_and_result(object_in(block.get("tool_call")) or block)
    elif "toolInvocation" in block or "toolCallId" in block:
        name = name_in(block.get("type")).removeprefix("tool-")
        yield from _call_and_result({"name": block.get("toolName") or name, **block})
    elif call := object_in(first_of(block, *_CALL_KEYS)):
        yield call_in(call)
    elif result := object_in(first_of(block, *_RESULT_KEYS)):
        yield result_in(result)
    elif kind in _TEXTS or (not kind and isinstance(block.get("text"), str) and _is_bare(block)):
        yield without_blobs(text_in(first_of(block, "text", "content", "refusal")))
    elif media := _MEDIA.get(kind or next((key for key in _MEDIA if block.get(key)), "")):
        yield _placeholder(media, block)
    elif kind == "web_search_result":
        yield f"{text_in(block.get('title'))}\n{text_in(block.get('url'))}"
    elif kind != "step_start" and (rest := _quiet(block)):
        yield without_blobs(text_in(rest["json"] if rest.keys() == {"json"} else rest))


def _is_bare(block: dict[str, Any]) -> bool:
    return all(key in ("text", "thought", *_NOISE) or not block[key] for key in block)


def _call_and_result(block: dict[str, Any]) -> Iterator[Part]:
    block = object_in(block.get("toolInvocation")) or block
    if _kind(block) == "image_generation_call":
        block = {**block, "result": "[image]"}
    yield call_in(block)
    outcome = first_of(block, "output", "result", "outputs", "results")
    if outcome is not None or _status(block) == "error":
        yield result_in({**block, "content": outcome})


def _thought(block: dict[str, Any]) -> str:
    inner = object_in(object_in(block.get("reasoningContent")).get("reasoningText")) or block
    keys = ("summary",) if inner.get("redacted") else ("thinking", "reasoning", "text", "content")
    text = next(filter(None, (inner.get(key) for key in (*keys, "summary"))), None)
    return content_text(text) or "[not recorded]"


def _placeholder(media: str, block: dict[str, Any]) -> str:
    source = object_in(first_of(block, "source", "image_url", "file", *_MEDIA)) or block
    if source.get("type") in ("text", "content"):
        return content_text(first_of(source, "data", "content"))
    mime = first_of(source, "modality", "mime_type", "mimeType", "mediaType")
    media = "image" if text_in(mime).startswith("image") else media
    where = name_in(block.get("title"), first_of(source, "filename", "url", "uri", "fileUri"))
    return f"[{media}: {where}]" if where and not where.startswith("data:") else f"[{media}]"


def _shown(part: Reasoning | Call | Result) -> str:
    return f"{part.name}({text_in(part.arguments)})" if isinstance(part, Call) else part.text


def _quiet(value: Any) -> Any:
    """Without what only the vendor's servers can read."""
    if isinstance(value, list):
        return [_quiet(item) for item in value] if objects_in(value) else value
    if not isinstance(value, dict):
        return value
    if value.get("type") == "base64" and "data" in value:
        return "[file]"
    hidden = ("encrypted_content", "encrypted_index", *_NOISE[1:])
    return {key: _quiet(item) for key, item in value.items() if key not in hidden}
