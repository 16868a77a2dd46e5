"""Harbor's Agent Trajectory Interchange Format, versions 1.0 to 1.8."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

from attribution.formats.conversations.message import Message, paragraphs
from attribution.formats.conversations.transcript import Transcript
from attribution.formats.digging import (
    iso_time,
    list_in,
    name_in,
    object_in,
    objects_in,
    seconds_in,
    text_in,
)
from attribution.formats.documents import Document
from attribution.formats.fields import Note, fields_of
from attribution.formats.harnesses.atif_step import message_of, results_in
from attribution.formats.log_format import Draft, LogFormat, one_log_a_record
from attribution.formats.problems import Refusal

_COPIED = "[Copied from an earlier part of the run]"


def _recognises(document: Document) -> bool:
    return any(
        name_in(fields.get("schema_version")).upper().startswith("ATIF")
        or any(
            {"step_id", "source", "message"} <= step.keys()
            for step in objects_in(fields.get("steps"))[:1]
        )
        for fields in document.sampled_objects()
    )


def _read(document: Document) -> Iterator[Draft | Refusal]:
    """Harbor writes `TRIAL/agent/trajectory.json`, so only the trial tells its runs apart."""
    origin = document.origin
    trial = PurePosixPath(origin.name).parent.parent.name if origin.folder == "agent" else ""
    for draft in one_log_a_record(_convert)(document):
        if trial and isinstance(draft, Draft):
            fields = draft.fields | {"split": draft.fields["agents"][0]["name"]}
            yield replace(draft, fields=fields, name=f"{trial}/{origin.stem}")
        else:
            yield draft


def _convert(fields: dict[str, Any], note: Note) -> dict[str, Any]:
    if not isinstance(fields.get("steps"), list):
        raise Refusal('"steps" must be a list')
    agent = object_in(fields.get("agent"))
    name = name_in(agent.get("name"), fields.get("agent"), "agent")
    run = _Run(name, note)
    delegations = run.add_steps(fields, name, None)
    task, answer = run.transcript.task, _final_answer(fields["steps"])
    # Subagents come afterwards, so that step n is always the source's step n + 1.
    run.add_subagents(fields, name, delegations)
    if fields.get("continued_trajectory_ref"):
        note("the run goes on in another file, which is read as a log of its own")
    metadata = {
        "model": name_in(agent.get("model_name")),
        "agent_version": name_in(agent.get("version")),
        "continued_in": name_in(fields.get("continued_trajectory_ref")),
    }
    return run.transcript.fields() | {
        "task": task,
        "final_answer": answer,
        "metadata": {key: value for key, value in metadata.items() if value},
    }


def _final_answer(steps: list[Any]) -> str | None:
    """The agent's last words, unless it went on to call a tool other than OpenHands' `finish`."""
    messages = (message_of(step, 0) for step in reversed(objects_in(steps)))
    last = next((each for each in messages if each.role == "assistant"), Message("assistant"))
    if last.calls and last.calls[-1].name == "finish":
        return text_in(object_in(last.calls[-1].arguments).get("message")) or last.text or None
    return None if last.calls else last.text or None


class _Run:
    def __init__(self, agent: str, note: Note) -> None:
        self.transcript = Transcript()
        self.transcript.instructions[agent] = ""
        self._note = note

    def add_steps(
        self, trajectory: dict[str, Any], agent: str, caller: str | None
    ) -> dict[str, int]:
        """Returns the step that started each embedded subagent."""
        transcript, delegations = self.transcript, dict[str, int]()
        subagents = objects_in(trajectory.get("subagent_trajectories"))
        embedded = {name_in(each.get("trajectory_id")) for each in subagents} - {""}
        opening = True
        for item in list_in(trajectory.get("steps")):
            number = len(transcript.steps)
            step = fields_of(item, f"step {number}")
            message = message_of(step, number)
            opening = opening and message.role == "system"
            if opening and not transcript.instructions[agent]:
                transcript.instructions[agent] = message.text
            copied = step.get("is_copied_context") is True
            if copied and caller and transcript.holds(message.text):
                continue
            time = iso_time(seconds_in(step.get("timestamp")))
            added = transcript.steps[self._add(message, agent, caller, time)]
            remarks = []
            for result in results_in(step):
                for link in objects_in(result.get("subagent_trajectory_ref")):
                    if (key := name_in(link.get("trajectory_id"))) in embedded:
                        delegations.setdefault(key, number)
                    else:
                        remarks.append(self._elsewhere(link))
            added["content"] = paragraphs(_COPIED * copied, added["content"], *remarks)
        return delegations

    def add_subagents(
        self, trajectory: dict[str, Any], caller: str, delegations: dict[str, int]
    ) -> None:
        steps, known = self.transcript.steps, self.transcript.instructions
        for subagent in objects_in(trajectory.get("subagent_trajectories")):
            name = name_in(object_in(subagent.get("agent")).get("name"), "subagent")
            if name in known:
                name = f"{name[:180]} ({len(known) + 1})"
            known[name], first = "", len(steps)
            inner = self.add_steps(subagent, name, caller)
            parent = delegations.get(name_in(subagent.get("trajectory_id")))
            if parent is not None:
                steps[parent].setdefault("recipient", name)
                for step in steps[first:]:
                    step["parent"] = parent
            self.add_subagents(subagent, name, inner)

    def _add(self, message: Message, agent: str, caller: str | None, time: str | None) -> int:
        if caller and message.role == "user":
            return self.transcript.add(replace(message, name=caller), time=time, recipient=agent)
        speaker = agent if message.role == "assistant" else message.role
        return self.transcript.add(replace(message, name=speaker), time=time)

    def _elsewhere(self, link: dict[str, Any]) -> str:
        self._note("a subagent's steps are in another file, which is read as a log of its own")
        where = name_in(
            *(link.get(key) for key in ("trajectory_path", "trajectory_id", "session_id"))
        )
        summary = text_in(object_in(link.get("extra")).get("summary"))
        return paragraphs(f"[Handed to a subagent: {where or 'not named'}]", summary)


FORMAT = LogFormat("atif", _recognises, _read)
