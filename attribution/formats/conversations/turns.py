"""One step for each item of a list of messages."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from attribution.formats.conversations.messages import Message, content_text, read_message
from attribution.formats.conversations.parts import first_of
from attribution.formats.conversations.transcript import Transcript
from attribution.formats.digging import iso_time, name_in, object_in, seconds_in
from attribution.formats.fields import Note, shown
from attribution.formats.problems import Refusal

_HAND_OFF = re.compile(r"(?:transfer|handoff|delegate)_(?:\w*?_)??to_(\w+)")


@dataclass(frozen=True)
class Turn:
    message: Message
    fields: dict[str, Any] = field(default_factory=dict)
    """What the source says of the step beyond the message, such as its time."""


def chat_turn(item: Any) -> Turn | None:
    if not (message := read_message(item)):
        return None
    fields = object_in(item)
    if message.role != "tool" and not message.name:
        message = replace(message, name=name_in(fields.get("sender"), fields.get("agent")))
    return Turn(message, {"time": time_of(fields)})


def time_of(fields: dict[str, Any]) -> str | None:
    return iso_time(seconds_in(first_of(fields, "timestamp", "created_at", "createdAt")))


def turns_of(items: list[Any], read: Callable[[Any], Turn | None], note: Note) -> Iterator[Turn]:
    for number, item in enumerate(items):
        if turn := read(item):
            yield turn
        elif isinstance(item, dict):
            note("an item that is no known kind of message is shown as it is")
            yield Turn(Message("unknown", content_text(item)), {"kind": "state"})
        else:
            raise Refusal(f"message {number} must be an object in braces, not {shown(item)}")


def transcript_of(turns: Iterable[Turn]) -> Transcript:
    transcript = Transcript()
    for turn in turns:
        transcript.add(turn.message, **turn.fields)
    _address_hand_offs(transcript.steps)
    return transcript


def with_errors_marked(turn: Turn) -> Turn:
    """For tools that report a failure only by beginning their result with `Error:`."""
    results = tuple(
        replace(result, status="error")
        if result.status is None and result.text.startswith("Error:")
        else result
        for result in turn.message.results
    )
    return replace(turn, message=replace(turn.message, results=results))


def _address_hand_offs(steps: list[dict[str, Any]]) -> None:
    """A call of `transfer_to_x` goes to x, if x speaks and no message of its own says so."""
    agents = {_letters(step["agent"]): step["agent"] for step in steps}
    said = {(step["agent"], step.get("recipient")) for step in steps}
    for step in steps:
        for call in step["tool_calls"] if step["kind"] == "tool_call" else ():
            found = _HAND_OFF.fullmatch(call["name"])
            target = agents.get(_letters(found[1])) if found else None
            if target and (step["agent"], target) not in said:
                step.setdefault("recipient", target)


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold())).removesuffix("agent")
