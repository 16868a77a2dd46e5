"""The events of one session as a log: each event is one step."""

import re
from typing import Any

from attribution.formats.conversations.message import paragraphs
from attribution.formats.digging import iso_time, name_in, object_in, text_in
from attribution.formats.fields import Note
from attribution.formats.harnesses.event import Event
from attribution.formats.harnesses.event_labels import references_of
from attribution.formats.harnesses.loose_fields import LooseFields, spelled_out
from attribution.formats.harnesses.open_calls import OpenCalls
from attribution.formats.spelling import plain_key

_KINDS = ("decision", "reasoning", "tool_call", "tool_result", "state")
_PEOPLE = ("user", "human")
_IDS = re.compile(r"(?:(?:session|run|trace|span|event|parent|parent_span|parent_event)_)?id")


def log_fields(events: list[Event], note: Note) -> dict[str, Any]:
    shared = LooseFields(_take_shared_context(events))
    run: dict[str, Any] = {}
    for event in events:
        run |= event.run
    stated_task, task_id = shared.take("task", "question", "goal"), shared.take_name("task_id")
    endings = [event for event in events if event.type == "answer"]
    answers = [event.text for event in endings if event.text]
    outcome = next((event.status for event in reversed(endings) if event.status), None)
    return {
        "task": _task(events, text_in(stated_task)),
        "task_id": run.get("task_id", task_id),
        "expected_answer": run.get("expected_answer"),
        "final_answer": answers[-1] if answers else None,
        "succeeded": None if outcome is None else outcome == "ok",
        "agents": _agents(events),
        "metadata": shared.rest() | object_in(run.get("metadata")),
        "steps": _steps(events, note),
        "references": references_of((label for event in events for label in event.labels), note),
    }


def _take_shared_context(events: list[Event]) -> dict[str, Any]:
    """What every event repeats is said once, of the log. The rest stays with its step."""
    for event in events:
        context = event.context
        event.context = {key: context[key] for key in context if not _IDS.fullmatch(plain_key(key))}
    shared = {
        key: value
        for key, value in events[0].context.items()
        if plain_key(key) in ("task", "task_id")
        or all(event.context.get(key) == value for event in events)
    }
    for event in events:
        own = {key: value for key, value in event.context.items() if shared.get(key) != value}
        event.remarks += spelled_out(own)
    return shared


def _task(events: list[Event], stated: str) -> str:
    messages = [event for event in events if event.type in ("message", "received")]
    candidates = (
        *(event.text for event in events if event.type == "task"),
        stated,
        *(each.text for each in messages if (each.sender or each.agent).casefold() in _PEOPLE),
        *(event.text for event in messages[:1] if event is events[0]),
    )
    return next(filter(None, candidates), "")


def _agents(events: list[Event]) -> list[dict[str, str]]:
    """The first instructions of each. A later change is in its own step."""
    first: dict[str, str] = {}
    for event in events:
        for name, text in event.run.get("agents", {}).items():
            first.setdefault(name_in(name), text_in(text))
        if event.type == "instructions":
            first.setdefault(event.recipient or event.agent, event.text)
    return [{"name": name, "instructions": text} for name, text in first.items() if name]


def _steps(events: list[Event], note: Note) -> list[dict[str, Any]]:
    steps: list[dict[str, Any]] = []
    calls = OpenCalls()
    sent: dict[tuple[str, str], int] = {}
    for number, event in enumerate(events):
        step = _step(event)
        if event.type == "tool_call":
            calls.add(event, number)
        elif event.type == "tool_result":
            if (call := calls.answered_by(event)) is not None:
                _answer(step, event, steps[call], events[call], call)
        elif event.type == "received":
            origin = sent.get((event.sender, event.text)) if event.text else None
            _receive(step, event, origin, events[origin].agent if origin is not None else "")
        elif event.type in ("message", "decision", "reasoning"):
            calls.moved_on(event.agent, number)
            if event.type == "message":
                sent[event.agent, event.text] = sent["", event.text] = number
        if not step["agent"]:
            note('an event has no "agent_id", so its step is by "system"')
            step["agent"] = "system"
        steps.append(step)
    return steps


def _step(event: Event) -> dict[str, Any]:
    step: dict[str, Any] = {
        "agent": event.agent,
        "kind": event.type if event.type in _KINDS else "message",
        "content": event.content(),
        "recipient": event.recipient or None,
        "model_input": event.model_input,
        "time": iso_time(event.seconds),
        "duration": event.duration,
    }
    if event.type == "instructions":
        step |= {"agent": "system", "recipient": event.recipient or event.agent or None}
    elif event.type in ("tool_call", "tool_result") and (event.tool or event.arguments is not None):
        call = {"name": event.tool or "tool", "arguments": event.arguments, "status": event.status}
        step["tool_calls"] = [call]
    elif event.type != "answer":  # a wrong answer is the run's outcome, not this step's error
        step["status"] = event.status
    return step


def _answer(
    step: dict[str, Any], result: Event, asking: dict[str, Any], call: Event, number: int
) -> None:
    step |= {"agent": result.agent or call.agent, "parent": number, "duration": None}
    if call.tool and not result.tool:
        step |= {"tool_calls": [{"name": call.tool, "status": result.status}], "status": None}
    if result.duration is not None:
        asking["duration"] = result.duration
    elif call.duration is None and result.seconds is not None and call.seconds is not None:
        asking["duration"] = round(result.seconds - call.seconds, 6)


def _receive(step: dict[str, Any], event: Event, origin: int | None, sender: str) -> None:
    """A message that arrived as it was sent is not repeated, so one that changed stands out."""
    if origin is not None:
        arrived = f"Received the message from {sender or 'system'}, unchanged."
        step |= {"content": paragraphs(arrived, *event.remarks), "parent": origin}
    elif event.sender:
        step["content"] = paragraphs(f"Received from {event.sender}:", step["content"])
