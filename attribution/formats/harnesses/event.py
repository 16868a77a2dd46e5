"""One line of an event log."""

import json
import re
from dataclasses import dataclass, field
from typing import Any

from attribution.formats.conversations.message import paragraphs
from attribution.formats.digging import name_in, object_in, seconds_in, text_in, unwrapped
from attribution.formats.harnesses.event_labels import Label, unlabelled
from attribution.formats.harnesses.loose_fields import LooseFields, spelled_out
from attribution.formats.spelling import plain_key

_SPELLINGS = {
    "task": "task task_received task_start task_started session_start run_start",
    "instructions": "instructions system_prompt",
    "decision": "decision",
    "reasoning": "reasoning thought",
    "message": "message_sent message handoff",
    "received": "message_received",
    "tool_call": "tool_call tool_use function_call",
    "tool_result": "tool_result tool_response tool_output tool_error function_result",
    "state": "state state_snapshot snapshot agent_state state_update state_change",
    "error": "error exception",
    "answer": "final_answer session_end run_end task_complete task_completed",
}
TYPES = {spelling: name for name, words in _SPELLINGS.items() for spelling in words.split()}

_TEXT = ("text", "message", "content", "body", "decision", "thought")
_MAIN_FIELDS = {
    "task": ("task", "question", "goal", "query", "prompt", *_TEXT),
    "instructions": ("instructions", "system_prompt", "prompt", *_TEXT),
    "reasoning": (*_TEXT, "reasoning"),
    "tool_result": ("result", "output", "response", "observation", *_TEXT),
    "answer": ("final_answer", "answer", "result", "output", *_TEXT),
}
_ARGUMENTS = ("arguments", "args", "params", "parameters", "input", "tool_input", "tool_args")
_EXPECTED = ("expected_answer", "ground_truth")
_WRITTEN_CALL = re.compile(r"\s*([\w.-]+)\((.*)\)\s*", re.DOTALL)


@dataclass
class Event:
    type: str
    agent: str
    seconds: float | None
    text: str = ""
    remarks: list[str] = field(default_factory=list)
    """What else its content says."""
    context: dict[str, Any] = field(default_factory=dict)
    run: dict[str, Any] = field(default_factory=dict)
    """What it says of the whole run, which no step shows."""
    labels: list[Label] = field(default_factory=list)
    sender: str = ""
    recipient: str = ""
    tool: str = ""
    call_id: str = ""
    arguments: Any = None
    status: str | None = None
    duration: float | None = None
    model_input: str | None = None

    def content(self) -> str:
        return paragraphs(self.text, *self.remarks)


def type_of(written: Any) -> str:
    """Python prints a member of an enum as `EventType.DECISION`."""
    word = plain_key(text_in(written).removeprefix("EventType."))
    return TYPES.get(word, "state" if "snapshot" in word else "")


def read_event(line: dict[str, Any]) -> Event:
    top = LooseFields(line)
    written_type = top.take("event_type")
    agent = top.take_name("agent_id", "agent", "agent_name")
    event = Event(type_of(written_type), agent, seconds_in(top.take("timestamp", "time")))
    content = top.take("content", "data", "payload", *(["state"] * (event.type == "state")))
    around = object_in(top.take("metadata", kinds=dict)) | object_in(
        top.take("context", kinds=dict)
    )
    around = unlabelled(around | top.rest(), event.labels, is_work=False, spare=_spared(event))
    content = _without_labels(unwrapped(content) if event.type == "tool_call" else content, event)
    has_fields = isinstance(content, dict) and event.type != "state"
    fields = LooseFields(content if has_fields else {}, around)
    if has_fields:
        main = LooseFields(content)
        event.text = text_in(main.take(*_MAIN_FIELDS.get(event.type, _TEXT)))
        fields = LooseFields(main.rest(), around)
    elif isinstance(content, dict | list) and event.type == "state":
        event.text = json.dumps(content, ensure_ascii=False, indent=2)
    else:
        event.text = text_in(content)
    _take_facts_of_run(event, fields)
    _take_facts_of_step(event, fields)
    if plain_key(text_in(written_type)) == "tool_error" or event.type == "error":
        event.status = "error"
    event.remarks += spelled_out(fields.rest())
    if not event.type:
        event.remarks.append(f"event: {text_in(written_type)}")
    event.context = fields.rest(1)
    return event


def _spared(event: Event) -> tuple[str, ...]:
    """What went into a tool or came out of it is the agent's work, whatever its keys are."""
    by_type = {"tool_call": _ARGUMENTS, "tool_result": _MAIN_FIELDS["tool_result"]}
    return by_type.get(event.type, ("agents",) if event.type in ("task", "answer") else ())


def _without_labels(content: Any, event: Event) -> Any:
    if event.type == "tool_result" and isinstance(content, list):
        return content
    value = unwrapped(content) if event.type in ("state", "task") else content
    kept = unlabelled(value, event.labels, is_work=event.type != "task", spare=_spared(event))
    return content if kept == value else kept


def _take_facts_of_run(event: Event, fields: LooseFields) -> None:
    run: dict[str, Any] = {}
    while (expected := fields.take(*_EXPECTED)) is not None:
        run.setdefault("expected_answer", expected)
    if event.type in ("task", "answer"):
        run["expected_answer"] = run.get("expected_answer", fields.take("expected"))
        run["task_id"] = fields.take_name("task_id") or None
        run["agents"] = fields.take("agents", kinds=dict)
        metadata = fields.take("metadata", kinds=dict)
        run["metadata"] = unlabelled(metadata, event.labels, is_work=False)
    event.run = {name: value for name, value in run.items() if value is not None}


def _take_facts_of_step(event: Event, fields: LooseFields) -> None:
    event.duration = fields.take_duration()
    event.model_input = text_in(fields.take("model_input")) or None
    if event.type == "received":
        event.sender = fields.take_name("sender", "from", "sender_id", "from_agent", "source")
    elif event.type not in ("tool_call", "tool_result"):  # there, "to" may be an argument
        event.recipient = fields.take_name(
            "recipient", "to", "recipient_id", "to_agent", "receiver", "target_agent"
        )
    if event.type in ("tool_call", "tool_result"):
        event.tool = fields.take_name("tool", "tool_name", "function", "function_name")
        if not event.tool and (event.type == "tool_call" or event.text):  # else it may be data
            event.tool = fields.take_name("name")
        event.call_id = fields.take_name("call_id", "tool_call_id", "tool_use_id", "correlation_id")
    if event.type == "tool_call":
        event.arguments = fields.take(*_ARGUMENTS)
        written = _WRITTEN_CALL.fullmatch(event.text)
        if written and not event.tool and event.arguments is None:
            event.tool, event.arguments, event.text = name_in(written[1]), written[2], ""
    if event.type in ("tool_call", "tool_result", "error", "answer"):
        event.status, words = fields.take_outcome(done_is_ok=event.type != "answer")
        event.remarks.append(words)
