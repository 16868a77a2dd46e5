"""Steps from a sample's events, for when sub-agents or edits left turns out of its messages."""

from itertools import takewhile
from typing import Any

from attribution.formats.conversations.message import Call, Message, Result
from attribution.formats.conversations.transcript import Transcript
from attribution.formats.digging import name_in, object_in, seconds_in, text_in
from attribution.formats.tracers.inspect_sample import Sample, id_in, reply_in, timing


class Replay:
    def __init__(self, transcript: Transcript, sample: Sample) -> None:
        self._transcript, self._sample = transcript, sample
        self._results: set[str] = set()
        self._callers: dict[str, str] = {}

    def run(self) -> None:
        messages = [self._sample.prompted(value) for value in self._sample.messages]
        for message in takewhile(lambda message: message.role == "system", messages):
            self._transcript.add(message)
        for event in sorted(self._sample.events, key=_moment):
            (self._tool_run if event["event"] == "tool" else self._model_call)(event)
        for message in messages:
            if message.role == "user" and message.text and not self._transcript.holds(message.text):
                self._transcript.add(message)

    def _model_call(self, event: dict[str, Any]) -> None:
        sample, speaker, steps = self._sample, event["speaker"], self._transcript.steps
        inputs = [self._as_first_said(value) for value in sample.prompt(event)]
        if error := text_in(sample.resolved(event.get("error"))):
            reply = Message("assistant", error)
        else:
            reply = sample.message(reply_in(event) or {"role": "assistant", "content": ""})
        recipient, before = sample.recipient(reply), len(steps)
        fields = timing(event)
        fields.update(recipient=recipient, status="error" if error else None)
        self._transcript.add_model_call(speaker, inputs, [reply], **fields)
        if caller := self._callers.pop(speaker, None):
            for step in steps[before:-1]:
                if step["agent"] == "user":
                    step.update(agent=caller, recipient=speaker)
        if any(call.name == recipient for call in reply.calls):
            self._callers[text_in(recipient)] = speaker

    def _tool_run(self, event: dict[str, Any]) -> None:
        arguments = self._sample.resolved(event.get("arguments"))
        call = Call(name_in(event.get("function"), "tool"), arguments, id_in(event))
        said = {"role": "tool", "content": event.get("result"), "error": event.get("error")}
        for result in self._sample.message(said).results[:1]:
            self._transcript.add_tool_run(event["speaker"], call, result, **timing(event))
            self._results.add(result.text)

    def _as_first_said(self, value: Any) -> Message:
        """A hand-off retells the other agent's turns, signed and with calls and results as text."""
        message = self._sample.prompted(value)
        if len(self._sample.speakers) < 2:
            return message
        if message.role == "user" and message.text in self._results:
            return Message("tool", results=(Result(message.text),))
        if object_in(value).get("source") != "generate":
            return message
        unsigned = message.text.partition("] ")[2]
        texts = (message.text, unsigned, unsigned.rpartition("\n\n")[0])
        held = next((text for text in texts if text and self._transcript.holds(text)), "")
        return Message("assistant", held, calls=message.calls)


def _moment(event: dict[str, Any]) -> float:
    """A tool answers after the agents inside it have spoken, but a hand-off comes before."""
    answers_last = event["event"] == "tool" and not event.get("agent")
    ended = seconds_in(event.get("completed")) if answers_last else None
    return ended or seconds_in(event.get("timestamp")) or 0
