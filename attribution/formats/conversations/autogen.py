"""The JSON of AG2, AutoGen and Magentic-One."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from attribution.formats.conversations.api_messages import stated_fields
from attribution.formats.conversations.autogen_events import event_turn, is_event
from attribution.formats.conversations.chat_files import Chat, one_log_a_chat, sampled_chats
from attribution.formats.conversations.messages import content_text
from attribution.formats.conversations.turns import (
    Turn,
    chat_turn,
    transcript_of,
    turns_of,
    with_errors_marked,
)
from attribution.formats.digging import list_in, name_in, object_in, objects_in, text_in
from attribution.formats.documents import Document
from attribution.formats.fields import Note
from attribution.formats.log_format import LogFormat
from attribution.formats.who_and_when import final_answer_in, read_speaker

_ROLES = ("system", "user", "assistant", "tool")


def team_fields(turns: Iterable[Turn]) -> dict[str, Any]:
    """Roles tell nothing here, so the task is what was said first, by whomever."""
    transcript = transcript_of(turns)
    spoken = [step for step in transcript.steps if step["kind"] == "message" and step["content"]]
    spoken = [step for step in spoken if step["agent"] != "system"]
    return {
        "task": spoken[0]["content"] if spoken else "",
        # The task often spells out the form of a final answer.
        "final_answer": final_answer_in(transcript.steps[1:]),
        "steps": transcript.steps,
    }


def _recognises(document: Document) -> bool:
    return any(map(_is_team_chat, sampled_chats(document)))


def _is_team_chat(chat: Chat) -> bool:
    # These belong to a request, in which `name` is only a remark on the role.
    if chat.fields.keys() & {"model", "system", "tools", "response"}:
        return any(map(is_event, chat.items))
    return _is_chat_result(chat) or any(map(_is_team_message, objects_in(chat.items)))


def _is_chat_result(chat: Chat) -> bool:
    return {"chat_history", "summary"} <= chat.fields.keys()


def _is_team_message(item: dict[str, Any]) -> bool:
    role = name_in(item.get("role"))
    if is_event(item) or "tool_responses" in item or len(read_speaker(role)) > 1:
        return True
    return role in ("user", "assistant") and bool(item.get("name"))


def _convert(chat: Chat, note: Note) -> dict[str, Any]:
    items = chat.items
    turns = list(turns_of(items, _turn, note))
    fields = team_fields(turns if any(map(is_event, items)) else _named(turns, chat))
    summary = chat.fields.get("summary")
    if not fields["final_answer"]:
        fields["final_answer"] = content_text(object_in(summary).get("content", summary)) or None
    if stop_reason := text_in(chat.fields.get("stop_reason")):
        fields["metadata"] = {"stop_reason": stop_reason}
    return {**fields, **_mast_fields(chat.fields), **stated_fields(chat.fields, note)}


def _mast_fields(fields: dict[str, Any]) -> dict[str, Any]:
    """MAST's AG2 traces say whether the answer was right, and some hold a person's notes."""
    correct, notes = (
        object_in(fields.get("other_data")).get("correct"),
        object_in(fields.get("note")),
    )
    modes = [mode for mode, said in object_in(notes.get("options")).items() if said == "yes"]
    reason = "\n".join(map(text_in, list_in(notes.get("text")))).strip()
    return {
        "succeeded": correct if isinstance(correct, bool) else None,
        "references": [{"category": ", ".join(modes), "reason": reason}] if modes or reason else [],
    }


def _turn(item: Any) -> Turn | None:
    if is_event(item):
        return event_turn(item)
    fields = object_in(item)
    lines = list_in(fields.get("content"))
    if lines and all(isinstance(line, str) for line in lines):  # as in MAST's traces
        item = {**fields, "content": "\n".join(lines)}
    if not (turn := chat_turn(item)):
        return None
    message, role = turn.message, name_in(fields.get("role"))
    if "tool_responses" in fields:
        name = name_in(fields.get("name"))
    else:
        name = message.name or ("" if message.role in _ROLES and role != "human" else role)
    speaker = read_speaker(name)
    message = replace(message, name=speaker.pop("agent"))
    return with_errors_marked(Turn(message, {**turn.fields, **speaker}))


def _named(turns: list[Turn], chat: Chat) -> list[Turn]:
    """Two agents take turns, which names the messages that AG2 leaves without a name."""
    spoken = [number for number, turn in enumerate(turns) if turn.message.role != "system"]
    sides = [{turns[number].message.name for number in spoken[side::2]} - {""} for side in (0, 1)]
    if not any(sides) and _is_chat_result(chat):
        sides = [{"initiator"}, {"responder"}]
    if any(len(side) != 1 for side in sides) or sides[0] == sides[1]:
        return turns
    names, named = [side.pop() for side in sides], list(turns)
    for count, number in enumerate(spoken):
        turn = turns[number]
        addressed = {"recipient": names[1 - count % 2]} if _is_chat_result(chat) else {}
        named[number] = Turn(replace(turn.message, name=names[count % 2]), addressed | turn.fields)
    return named


FORMAT = LogFormat("autogen", _recognises, one_log_a_chat(_convert))
