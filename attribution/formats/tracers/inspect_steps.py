"""The steps of an Inspect sample: its messages, or its events where those hold more."""

from typing import Any

from attribution.formats.conversations.history import History, Prompt
from attribution.formats.conversations.message import Message
from attribution.formats.conversations.transcript import Transcript, prompt_text
from attribution.formats.digging import name_in, object_in, text_in
from attribution.formats.tracers.inspect_events import Replay
from attribution.formats.tracers.inspect_sample import Sample, id_in, reply_in, timing

_Event = dict[str, Any]


def transcript_of(sample: Sample) -> Transcript:
    transcript = Transcript()
    calls = [event for event in sample.events if event["event"] == "model"]
    replies = [event for event in calls if reply_in(event) and not event.get("error")]
    made_by = _makers(sample, replies)
    if len(made_by) == len(replies):
        _add_messages(transcript, sample, made_by)
    else:
        Replay(transcript, sample).run()
    if error := sample.fields.get("error"):
        _add_ending(transcript, text_in(object_in(error).get("message") or error))
    if limit := object_in(sample.fields.get("limit")):
        kind, amount = name_in(limit.get("type")), text_in(limit.get("limit")).removesuffix(".0")
        _add_ending(transcript, f"The run was stopped at its {kind} limit of {amount}.")
    return transcript


def _makers(sample: Sample, replies: list[_Event]) -> dict[int, _Event]:
    """The model call behind each message, by the message's position."""
    messages = list(enumerate(map(object_in, sample.messages)))
    by_id = {id_in(reply_in(event)): event for event in replies}
    if "" not in by_id:
        return {n: by_id[id_in(message)] for n, message in messages if id_in(message) in by_id}
    made = [n for n, message in messages if message.get("source") == "generate"]
    return dict(zip(made, replies, strict=True)) if len(made) == len(replies) else {}


def _add_messages(transcript: Transcript, sample: Sample, made_by: dict[int, _Event]) -> None:
    holders: dict[str, int] = {}
    for position, value in enumerate(sample.messages):
        message = sample.message(value)
        runs = (sample.tool_runs.get(result.id, {}) for result in message.results)
        event = made_by.get(position) or next(runs, {})
        fields = timing(event)
        if position in made_by:
            fields |= _given(sample, made_by[position], holders, position)
        fields["recipient"] = sample.recipient(message)
        transcript.add(message, event.get("speaker", "assistant"), **fields)
        holders[id_in(value)] = position


def _given(sample: Sample, event: _Event, holders: dict[str, int], step: int) -> dict[str, Any]:
    prompt = {id_in(value): value for value in sample.prompt(event)}
    if "" in prompt:
        return {}
    seen = Prompt(History())
    seen.steps = {holders[key] for key in prompt if key in holders}
    new = {key: value for key, value in prompt.items() if key not in holders}
    holders.update(dict.fromkeys(new, step))
    shown = prompt_text(map(sample.prompted, new.values()))
    return {"saw": seen.ranges(step), "model_input": shown or None}


def _add_ending(transcript: Transcript, text: str) -> None:
    transcript.add(Message("system", text), kind="state", status="error")
