"""The logs of the Who&When benchmark (arXiv 2505.00212)."""

import re
from typing import Any

from attribution.formats.digging import objects_in
from attribution.formats.documents import Document
from attribution.formats.fields import Note, as_text, fields_of
from attribution.formats.log_format import LogFormat, one_log_a_record
from attribution.formats.mp_bench_marks import MARK_FIELDS
from attribution.formats.problems import Refusal, quoted
from attribution.formats.references import LABEL_FIELDS, reference_in
from attribution.logs import Step, StepKind

OUR_ID = "rashomon_id"
"""The field in which our exports keep a log's id, which a file name cannot always hold."""

_SPEAKER = re.compile(r"(?P<agent>[^()]+)\((?P<remark>[^()]*)\)")
_FINAL_ANSWER = re.compile(r"^FINAL ANSWER:[ \t]*(\S.*)", re.MULTILINE)
_KINDS: dict[str, StepKind] = {"thought": "reasoning", "termination condition": "decision"}
_ANSWER_FIELDS = ("ground_truth", "groundtruth")
# Every log of the benchmark is a failure, so these say nothing.
_OUTCOME_FIELDS = ("is_correct", "is_corrected")
_STEP_FIELDS = {"name", "role", "content", *MARK_FIELDS}
_KNOWN_FIELDS = {
    *("question", "question_id", "history", "system_prompt", "level", OUR_ID, "annotator"),
    *(*_ANSWER_FIELDS, *_OUTCOME_FIELDS, *LABEL_FIELDS),
}


def _recognises(document: Document) -> bool:
    return any(
        ({"history", "question"} <= fields.keys() and not _calls_tools(fields["history"]))
        or ("mistake_step" in fields and ("history" in fields or "question" in fields))
        for fields in document.sampled_objects()
    )


def _calls_tools(history: Any) -> bool:
    """The benchmark never does, and this reader would drop the calls."""
    return any(
        turn.get("tool_calls") or isinstance(turn.get("content"), list)
        for turn in objects_in(history)
    )


def _convert(fields: dict[str, Any], note: Note) -> dict[str, Any]:
    if fields.get("question") is None:
        raise Refusal('"question" is missing')
    if not isinstance(fields.get("history"), list):
        raise Refusal('"history" must be a list of steps')
    for name in fields:
        if name not in _KNOWN_FIELDS:
            note(f"the field {quoted(name)} is not known and was left out")
    steps = [_step(turn, number, note) for number, turn in enumerate(fields["history"])]
    reference = reference_in(fields, note)
    if reference and _blames_another_speaker(reference, steps):
        note("the reference blames an agent who is not the speaker of its step; both are kept")
    return {
        "id": fields.get(OUR_ID),
        "task_id": fields.get("question_id"),
        "task": fields["question"],
        "expected_answer": next((fields[name] for name in _ANSWER_FIELDS if name in fields), None),
        "final_answer": final_answer_in(steps),
        "agents": _agents(fields.get("system_prompt"), note),
        "metadata": {} if fields.get("level") is None else {"level": as_text(fields["level"])},
        "steps": steps,
        "references": [reference] if reference else [],
    }


def _step(turn: Any, number: int, note: Note) -> dict[str, Any]:
    fields = fields_of(turn, f"step {number}")
    speaker = fields.get("name") or fields.get("role")
    if not isinstance(speaker, str) or not speaker.strip():
        raise Refusal(f'step {number} has no "name" or "role" to say who speaks')
    if "content" not in fields:
        raise Refusal(f'"content" of step {number} is missing')
    if not _STEP_FIELDS.issuperset(fields):
        for name in sorted(fields.keys() - _STEP_FIELDS):
            note(f"the field {quoted(f'history.{name}')} is not known and was left out")
    content = "" if fields["content"] is None else as_text(fields["content"])
    return {**read_speaker(speaker.strip()), "content": content}


def read_speaker(speaker: str) -> dict[str, str]:
    if speaker.endswith(")") and (found := _SPEAKER.fullmatch(speaker)):
        agent, remark = found["agent"].strip(), found["remark"].strip()
        if remark.startswith(("->", "→")):
            return {"agent": agent, "recipient": remark.lstrip("->→ ")}
        if remark.casefold() in _KINDS:
            return {"agent": agent, "kind": _KINDS[remark.casefold()]}
    return {"agent": speaker}


def speaker_of(step: Step) -> str:
    """The agent, with its recipient or kind in a bracket where that reads back."""
    kind = next((remark for remark, kind in _KINDS.items() if kind == step.kind), None)
    remark = f"-> {step.recipient}" if step.recipient else kind
    speaker = f"{step.agent} ({remark})"
    return speaker if remark and read_speaker(speaker)["agent"] == step.agent else step.agent


def _blames_another_speaker(reference: dict[str, Any], steps: list[dict[str, Any]]) -> bool:
    if reference["agent"] is None or reference["step"] not in range(len(steps)):
        return False
    blamed, speaker = read_speaker(reference["agent"])["agent"], steps[reference["step"]]["agent"]
    return bool(blamed.casefold() != speaker.casefold())


def final_answer_in(steps: list[dict[str, Any]]) -> str | None:
    for step in reversed(steps):
        text = step["content"]
        if "FINAL ANSWER:" in text and (answers := _FINAL_ANSWER.findall(text)):
            return str(answers[-1].strip())
    return None


def _agents(prompts: Any, note: Note) -> list[dict[str, str]]:
    if isinstance(prompts, dict):
        return [
            {"name": name, "instructions": as_text(text or "")} for name, text in prompts.items()
        ]
    if prompts:
        note('"system_prompt" does not map agents to their instructions and was left out')
    return []


FORMAT = LogFormat("who-and-when", _recognises, one_log_a_record(_convert))
