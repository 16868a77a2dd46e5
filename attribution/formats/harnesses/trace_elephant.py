"""The runs of the TraceElephant benchmark (arXiv 2604.22708): each model call is one step."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from attribution.formats.conversations.message import Message, paragraphs
from attribution.formats.conversations.messages import Known, content_text, read_messages
from attribution.formats.conversations.parts import call_in
from attribution.formats.conversations.transcript import Transcript, merged
from attribution.formats.digging import (
    iso_time,
    list_in,
    name_in,
    object_in,
    seconds_in,
    text_in,
    unwrapped,
)
from attribution.formats.documents import Document
from attribution.formats.fields import Note, fields_of
from attribution.formats.grouping import too_much_recorded, within_log_bytes
from attribution.formats.harnesses.python_repr import from_repr
from attribution.formats.log_format import Draft, LogFormat
from attribution.formats.problems import Refusal, quoted
from attribution.formats.references import reference_in
from attribution.formats.spelling import whole_number

_COMPANION = "trace_metadata.json"


def _recognises(document: Document) -> bool:
    return any(
        {"step_id", "agent_name", "output"} <= fields.keys()
        for fields in document.sampled_objects()
    )


def _read(document: Document) -> Iterator[Draft | Refusal]:
    try:
        yield _draft(document)
    except Refusal as refusal:
        yield refusal


def _draft(document: Document) -> Draft:
    facts = _facts(document)
    transcript = Transcript()
    known: Known = {}
    numbers: dict[int | None, int] = {}
    for record in document.records():
        # Labels count steps, so a run that lacks one is refused whole.
        if isinstance(record, Refusal):
            raise record
        _require_limits(document, len(transcript.steps) + 1)
        try:
            call = fields_of(record.value, "a step")
            numbers.setdefault(whole_number(call.get("step_id")), _add(call, transcript, known))
        except Refusal as refusal:
            raise Refusal(refusal.cause, record.place) from None
    references = _references(facts, numbers, document.notes.add)
    system, introduction = name_in(facts.get("system_name")), facts.get("agent_system_intro")
    metadata = {"system": system, "about_the_system": text_in(introduction)}
    fields = transcript.fields() | {
        "split": system,
        "task": facts.get("task_instruction") or transcript.task,
        "task_id": name_in(facts.get("task_id")),
        "expected_answer": text_in(facts.get("ground_truth")) or _failed_tests(facts),
        "succeeded": False if references else None,
        "metadata": {name: value for name, value in metadata.items() if value},
        "references": references,
    }
    folder = document.origin.folder if document.origin.stem == "step_records" else ""
    return Draft(
        within_log_bytes(fields, document.limits), name=name_in(facts.get("run_id"), folder)
    )


def _require_limits(document: Document, steps: int) -> None:
    if steps > document.limits.steps:
        raise Refusal(f"the log has more steps than {document.limits.describe('steps')}")
    if document.chars_read > document.limits.trace_bytes:
        raise too_much_recorded(document.limits)


def _facts(document: Document) -> dict[str, Any]:
    companion = document.beside(_COMPANION)
    if companion is None:
        document.notes.add(
            f"{quoted(_COMPANION)}, which holds the task and the label, is not beside it; "
            "give the run's folder"
        )
        return {}
    first = next(companion.records(), None)
    if first is None or isinstance(first, Refusal):
        raise Refusal(f"{quoted(_COMPANION)} cannot be read: {companion.appearance()}")
    for warning in companion.notes.warnings():
        document.notes.add(warning.cause, _COMPANION)
    return fields_of(first.value, quoted(_COMPANION))


def _add(call: dict[str, Any], transcript: Transcript, known: Known) -> int:
    agent = name_in(call.get("agent_name"))
    if not agent:
        raise Refusal('"agent_name" is missing')
    output = _structured(call.get("output"), "choices")
    reply = _with_logs(merged(read_messages(output, "assistant")), call.get("tool_logs"))
    return transcript.add_model_call(
        agent,
        read_messages(_structured(call.get("input"), "messages"), "user", known),
        [reply],
        one_step=True,
        time=iso_time(seconds_in(object_in(output).get("created"))),
        status="error" if object_in(output).get("error") else None,
    )


def _structured(value: Any, key: str) -> Any:
    value = unwrapped(value)
    if isinstance(value, str) and key in (printed := object_in(from_repr(value))):
        return printed
    return value


def _with_logs(reply: Message, logs: Any) -> Message:
    """The logs repeat the reply's calls, but where the two differ the logs are the exact ones."""
    calls, others = [], []
    for entry in list_in(logs) or ([logs] if logs else []):
        if object_in(entry).keys() & {"function", "arguments"}:
            calls.append(call_in(entry))
        else:
            others.append(f"Tool log: {content_text(entry)}")
    logged = {call.id or call.name for call in calls} | {call.name for call in calls if not call.id}
    calls += [call for call in reply.calls if not {call.id, call.name} & logged]
    return replace(reply, text=paragraphs(reply.text, *others), calls=tuple(calls))


def _references(
    facts: dict[str, Any], numbers: dict[int | None, int], note: Note
) -> list[dict[str, Any]]:
    reference = reference_in(facts, note)
    if reference and (step_id := reference["step"]) is not None:
        reference["step"] = numbers.get(step_id)
        if reference["step"] is None:
            note('"mistake_step" is the "step_id" of no step, so the reference has no step')
    return [reference] if reference else []


def _failed_tests(facts: dict[str, Any]) -> str | None:
    """Runs on SWE-bench have tests in place of a right answer."""
    status = object_in(facts.get("tests_status"))
    groups = (object_in(status.get(name)) for name in ("FAIL_TO_PASS", "PASS_TO_PASS"))
    failed = [f"- {text_in(test)}" for group in groups for test in list_in(group.get("failure"))]
    return "\n".join(["These tests should have passed:", *failed]) if failed else None


FORMAT = LogFormat("traceelephant", _recognises, _read, companions=(_COMPANION,))
