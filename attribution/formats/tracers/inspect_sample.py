"""A sample of an Inspect log, which stores long texts and repeated messages only once."""

from collections.abc import Iterator
from typing import Any

from attribution.formats.conversations.messages import Message, content_text, read_message
from attribution.formats.digging import (
    iso_time,
    list_in,
    name_in,
    number_in,
    object_in,
    objects_in,
    seconds_in,
    text_in,
)
from attribution.formats.fields import Note
from attribution.formats.limits import Limits
from attribution.formats.problems import Refusal

_SCHEMES = ("attachment://", "tc://")
_MEDIA = ("image", "audio", "video", "document")
_SCORING = ("scorer", "scorers")
_MOST_PROMPTED = 5_000_000


class Sample:
    def __init__(self, fields: dict[str, Any], limits: Limits, note: Note) -> None:
        self.fields = fields
        given = fields.get("input")
        self.input = list_in(given) or ([{"role": "user", "content": given}] if given else [])
        self.messages = list_in(fields.get("messages")) or self.input
        self.events = list(_solving(list(_flattened(fields.get("events"))), self.messages))
        self.tool_runs = {id_in(event): event for event in self.events if event["event"] == "tool"}
        self.speakers = {event["speaker"] for event in self.events}
        self._limits, self._note = limits, note
        self._attachments = object_in(fields.get("attachments"))
        self._pool = list_in(object_in(fields.get("events_data")).get("messages"))
        self._read: dict[str, Message] = {}
        self._resolved_chars = self._prompted = 0

    def message(self, value: Any) -> Message:
        value = self.resolved(value)
        return read_message(value) or Message("unknown", content_text(value))

    def prompted(self, value: Any) -> Message:
        """A message of a prompt, read once however many prompts repeat it."""
        key = id_in(value) or text_in(value)
        if key not in self._read:
            self._read[key] = self.message(value)
        return self._read[key]

    def prompt(self, event: dict[str, Any]) -> Iterator[Any]:
        yield from list_in(event.get("input"))
        for bounds in map(list_in, list_in(event.get("input_refs"))):
            if len(bounds) == 2 and all(isinstance(bound, int) for bound in bounds):
                messages = self._pool[bounds[0] : bounds[1]]
                self._prompted += len(messages)
                if self._prompted > _MOST_PROMPTED:
                    raise Refusal(f"its prompts hold more than {_MOST_PROMPTED:,} messages in all")
                yield from messages

    def recipient(self, message: Message) -> str | None:
        """The agent that a message hands off to, or calls as a tool."""
        handed = (self.tool_runs.get(call.id, {}).get("agent") for call in message.calls)
        called = (call.name for call in message.calls if call.name in self.speakers)
        return name_in(*handed, *called) or None

    def resolved(self, value: Any) -> Any:
        if isinstance(value, list):
            return [self.resolved(item) for item in value]
        if isinstance(value, dict):
            if value.get("type") in _MEDIA and value["type"] in value:
                return {"type": "text", "text": f"[{value['type']}]"}
            return {key: self.resolved(item) for key, item in value.items()}
        if not (isinstance(value, str) and value.startswith(_SCHEMES)):
            return value
        text = self._attachments.get(value.partition("://")[2])
        if not isinstance(text, str):
            self._note("an attachment is missing, so its address stands in for its text")
            return value
        self._resolved_chars += len(text)
        if self._resolved_chars > self._limits.log_bytes:
            limit = self._limits.describe("log_bytes")
            raise Refusal(f"with its attachments it is larger than {limit}")
        return text


def id_in(value: Any) -> str:
    return name_in(object_in(value).get("id"))


def timing(event: dict[str, Any]) -> dict[str, Any]:
    start, end = seconds_in(event.get("timestamp")), seconds_in(event.get("completed"))
    length = end - start if start and end else number_in(event.get("working_time")) or 0
    return {"time": iso_time(start), "duration": round(length, 6) if length > 0 else None}


def reply_in(event: dict[str, Any]) -> dict[str, Any]:
    choices = objects_in(object_in(event.get("output")).get("choices"))
    return object_in(choices[0].get("message")) if choices else {}


def _flattened(events: Any) -> Iterator[dict[str, Any]]:
    """Older logs nest what happened inside a tool or a subtask."""
    for event in objects_in(events):
        yield event
        yield from _flattened(event.get("events"))


def _solving(events: list[dict[str, Any]], messages: list[Any]) -> Iterator[dict[str, Any]]:
    """The model and tool events, each with its `speaker`. A grader's give the answer away."""
    grades = {text_in(object_in(event.get("score")).get("explanation")) for event in events} - {""}
    # Many scorers give the agent's own reply as their explanation.
    replies = [said for said in objects_in(messages) if said.get("role") == "assistant"]
    grades -= {content_text(reply.get("content")) for reply in replies}
    own_ids = set(map(id_in, replies)) - {""}
    speakers: dict[str, str | None] = {}  # by span, and None inside a scorer
    scoring = False
    for event in events:
        kind, role = event.get("event"), event.get("type")
        if kind == "step" and role in _SCORING:
            scoring = event.get("action") == "begin"
        elif kind == "span_begin":
            above = speakers.get(name_in(event.get("parent_id")), "assistant")
            own = name_in(event.get("name") if role == "agent" else None, above)
            speakers[name_in(event.get("id"))] = None if above is None or role in _SCORING else own
        elif kind in ("model", "tool") and not scoring and event.get("role") != "grader":
            speaker = speakers.get(name_in(event.get("span_id")), "assistant")
            reply = reply_in(event)
            is_grade = content_text(reply.get("content")) in grades and id_in(reply) not in own_ids
            if speaker and not is_grade:
                yield event | {"speaker": speaker}
