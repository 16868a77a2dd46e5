"""The results files of tau-bench and tau2-bench."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from attribution.formats.conversations.api_messages import opening_instructions
from attribution.formats.conversations.chat_files import require_few_enough
from attribution.formats.conversations.parts import first_of
from attribution.formats.conversations.turns import (
    chat_turn,
    transcript_of,
    turns_of,
    with_errors_marked,
)
from attribution.formats.digging import list_in, name_in, number_in, object_in, objects_in, text_in
from attribution.formats.documents import Document
from attribution.formats.fields import Note, fields_of
from attribution.formats.log_format import Draft, LogFormat
from attribution.formats.problems import Refusal, quoted
from attribution.formats.records import Record

_TOLERANCE = 1e-6
"""How far from 1 a reward may be for the benchmark itself to count a success."""


def _recognises(document: Document) -> bool:
    return any(
        {"traj", "reward"} <= fields.keys()
        or {"messages", "reward_info"} <= fields.keys()
        or any(
            {"task_id", "messages"} <= run.keys() for run in objects_in(fields.get("simulations"))
        )
        for fields in document.sampled_objects()
    )


def _read(document: Document) -> Iterator[Draft | Refusal]:
    info: dict[str, Any] = {}
    tasks: dict[str, dict[str, Any]] = {}
    position = 0
    for record in document.records():
        if not isinstance(record, Record):
            yield record
            continue
        runs = [(record.value, record.place)]
        if "simulations" in (results := object_in(record.value)):
            info = object_in(results.get("info"))
            tasks = {name_in(task.get("id")): task for task in objects_in(results.get("tasks"))}
            simulations = enumerate(list_in(results["simulations"]), 1)
            runs = [(run, f"simulation {number}") for number, run in simulations]
        for value, place in runs:
            position += 1
            try:
                run = fields_of(value, "a run")
                require_few_enough(len(_messages(run)), document.limits)
                fields = _convert(run, info, tasks, partial(document.notes.add, place=place))
                yield Draft(fields, place, _number(run) or str(position))
            except Refusal as refusal:
                yield Refusal(refusal.cause, place)


def _messages(run: dict[str, Any]) -> list[Any]:
    return list_in(first_of(run, "traj", "messages"))


def _number(run: dict[str, Any]) -> str:
    numbers = (run.get("task_id"), run.get("trial"))
    return "-".join(map(str, numbers)) if all(type(each) is int for each in numbers) else ""


def _convert(
    run: dict[str, Any], info: dict[str, Any], tasks: dict[str, dict[str, Any]], note: Note
) -> dict[str, Any]:
    own = object_in(run.get("info"))
    if not (items := _messages(run)):
        cause = own.get("error") or run.get("termination_reason")
        raise Refusal(
            "the run has no messages" + (f"; it ended with {quoted(cause)}" if cause else "")
        )
    transcript = transcript_of(map(with_errors_marked, turns_of(items, chat_turn, note)))
    environment = object_in(info.get("environment_info"))
    if policy := text_in(run.get("policy") or environment.get("policy")):
        transcript.instructions["assistant"] = policy
    opening_instructions(transcript)
    reward = number_in(run.get("reward", object_in(run.get("reward_info")).get("reward")))
    domain, task_id = name_in(environment.get("domain_name")), name_in(run.get("task_id"))
    metadata = {
        "domain": domain,
        "model": name_in(object_in(info.get("agent_info")).get("llm")),
        "trial": name_in(run.get("trial")),
        "stop_reason": name_in(run.get("termination_reason")),
    }
    return {
        **transcript.fields(),
        "id": name_in(run.get("id")) if "reward_info" in run else None,
        "task_id": name_in(f"{domain}/{task_id}" if domain and task_id else task_id),
        "succeeded": None if reward is None else abs(reward - 1) <= _TOLERANCE,
        "metadata": {name: value for name, value in metadata.items() if value},
        "references": _references(object_in(own.get("task")) or tasks.get(task_id, {})),
    }


def _references(task: dict[str, Any]) -> list[dict[str, str]]:
    """The simulated user's brief and the right actions, neither of which the agent saw."""
    brief = task.get("instruction") or object_in(task.get("user_scenario")).get("instructions")
    solution = task.get("evaluation_criteria") or {
        key: task[key] for key in ("actions", "outputs") if task.get(key)
    }
    reference = {"reason": text_in(brief), "ideal_action": text_in(solution or None)}
    return [reference] if brief or solution else []


FORMAT = LogFormat("tau-bench", _recognises, _read)
