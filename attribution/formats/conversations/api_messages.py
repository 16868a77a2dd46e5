"""Lists of messages as the OpenAI and Anthropic APIs take them, with or without the response."""

from typing import Any

from attribution.formats.conversations.chat_files import Chat, one_log_a_chat, sampled_chats
from attribution.formats.conversations.messages import Message, content_text, read_messages
from attribution.formats.conversations.parts import first_of
from attribution.formats.conversations.transcript import Transcript, merged
from attribution.formats.conversations.turns import chat_turn, transcript_of, turns_of
from attribution.formats.digging import name_in, number_in, object_in, objects_in, text_in
from attribution.formats.documents import Document
from attribution.formats.fields import Note
from attribution.formats.log_format import LogFormat
from attribution.formats.references import reference_in

_ANTHROPIC_BLOCKS = ("tool_use", "tool_result", "thinking")


def stated_fields(fields: dict[str, Any], note: Note) -> dict[str, Any]:
    """What a harness wrote beside the messages, under the names that are in common use."""
    task = first_of(fields, "task", "question", "problem_statement")
    expected = first_of(fields, "expected_answer", "ground_truth")
    reference = reference_in(fields, note)
    stated = {
        "task": content_text(task) if isinstance(task, str) else None,
        "task_id": name_in(fields.get("task_id"), fields.get("instance_id")) or None,
        "expected_answer": text_in(expected) or None,
        "final_answer": text_in(fields.get("final_answer")) or None,
        "succeeded": _succeeded(fields),
        "references": [reference] if reference else None,
    }
    return {name: value for name, value in stated.items() if value is not None}


def opening_instructions(transcript: Transcript) -> None:
    """A system message that opens the chat of one assistant is that assistant's instructions."""
    speakers = {step["agent"] for step in transcript.steps}
    if "assistant" in speakers and transcript.steps[0]["agent"] == "system":
        transcript.instructions.setdefault("assistant", transcript.steps[0]["content"])


def _succeeded(fields: dict[str, Any]) -> bool | None:
    said = first_of(fields, "succeeded", "success", "resolved", "is_correct")
    if isinstance(said, bool):
        return said
    # Any other reward is on a scale that we do not know.
    reward = number_in(fields.get("reward"))
    return reward == 1 if reward in (0, 1) else None


def _convert(chat: Chat, note: Note) -> dict[str, Any]:
    fields = chat.fields
    transcript = transcript_of(turns_of(chat.items, chat_turn, note))
    if system := first_of(fields, "system", "instructions", "system_instruction", "system_prompt"):
        transcript.instructions["assistant"] = content_text(object_in(system).get("parts", system))
    _add_response(chat, transcript, note)
    opening_instructions(transcript)
    tools = [object_in(tool.get("function")) or tool for tool in objects_in(fields.get("tools"))]
    metadata = {
        "model": name_in(fields.get("model")),
        "tools": ", ".join(name_in(tool.get("name"), tool.get("type")) for tool in tools),
    }
    return {
        **transcript.fields(),
        "metadata": {name: value for name, value in metadata.items() if value},
        **stated_fields(fields, note),
    }


def _add_response(chat: Chat, transcript: Transcript, note: Note) -> None:
    fields = chat.fields
    response = first_of(fields, "response", "completion", "output")
    if response is None and "choices" in fields:
        response = {"choices": fields["choices"]}
    response = object_in(response).get("body", response)
    body, steps = object_in(response), transcript.steps
    if len(choices := objects_in(body.get("choices"))) > 1:
        note("a response has several choices; only the first was read")
    saw = [{"first": 0, "last": len(steps) - 1}] if steps else None
    if error := body.get("error") or (not response and fields.get("error")):
        said = text_in(object_in(error).get("message") or error)
        transcript.add(Message("assistant", said), status="error", saw=saw)
        transcript.last_answer = None
    elif replies := read_messages(choices[:1] or body.get("output") or response, "assistant"):
        reply = merged(replies)
        # Some harnesses keep a copy of the last message beside the list.
        if not _is_copy(reply, read_messages(chat.items[-1:])):
            transcript.add(reply, saw=saw)


def _is_copy(reply: Message, last: list[Message]) -> bool:
    return any(
        said.role == "assistant" and (said.text, said.calls) == (reply.text, reply.calls)
        for said in last[-1:]
    )


def _is_anthropic(chat: Chat) -> bool:
    blocks = (block for item in chat.items for block in objects_in(object_in(item).get("content")))
    return (
        any(name_in(block.get("type")).endswith(_ANTHROPIC_BLOCKS) for block in blocks)
        or "system" in chat.fields
    )


def _recognises_anthropic(document: Document) -> bool:
    return any(map(_is_anthropic, sampled_chats(document)))


def _recognises_openai(document: Document) -> bool:
    return next(sampled_chats(document), None) is not None


ANTHROPIC = LogFormat("anthropic-messages", _recognises_anthropic, one_log_a_chat(_convert))
OPENAI = LogFormat("openai-messages", _recognises_openai, one_log_a_chat(_convert))
