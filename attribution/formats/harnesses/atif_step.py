"""One ATIF step as a message, with each observation beside the call that it answers."""

from collections import defaultdict
from typing import Any

from attribution.formats.conversations.message import Call, Message, Result, paragraphs
from attribution.formats.conversations.messages import content_text
from attribution.formats.digging import list_in, name_in, object_in, objects_in, text_in

_ROLES = {"agent": "assistant", "assistant": "assistant", "user": "user"}


def message_of(step: dict[str, Any], number: int) -> Message:
    listed = objects_in(step.get("tool_calls"))
    calls = tuple(
        Call(name_in(call.get("function_name"), "tool"), call.get("arguments"), f"{number}.{place}")
        for place, call in enumerate(listed)
    )
    results = tuple(
        Result(
            paragraphs(*(_text(result.get("content")) for result in group)),
            "observation",
            f"{number}.{place}",
            _status([*group, step] if len(listed) <= 1 else group),
        )
        for place, group in _by_call(listed, results_in(step)).items()
        if place < len(calls) or any(result.get("content") for result in group)
    )
    role = _ROLES.get(name_in(step.get("source")).casefold(), "system")
    reasoning = _text(step.get("reasoning_content"))
    return Message(role, _text(step.get("message")), "", reasoning, calls, results)


def results_in(step: dict[str, Any]) -> list[dict[str, Any]]:
    observation = step.get("observation")
    listed = object_in(observation).get("results", observation)
    results = list_in(listed) or ([listed] if listed else [])
    return [each if _is_result(each) else {"content": each} for each in results]


def _is_result(value: Any) -> bool:
    return bool(object_in(value).keys() & {"content", "source_call_id", "subagent_trajectory_ref"})


def _by_call(
    calls: list[dict[str, Any]], results: list[dict[str, Any]]
) -> dict[int, list[dict[str, Any]]]:
    """By the call's place. What answers no one call, such as a screen after several, comes last."""
    places: defaultdict[str, list[int]] = defaultdict(list)
    for place, call in reversed(list(enumerate(calls))):
        places[name_in(call.get("tool_call_id"))].append(place)
    groups: defaultdict[int, list[dict[str, Any]]] = defaultdict(list)
    unpaired = []
    for result in results:
        call_id = name_in(result.get("source_call_id"))
        if call_id and (same := places[call_id]):
            groups[same.pop() if len(same) > 1 else same[0]].append(result)
        else:
            unpaired.append(result)
    waiting = [place for place in range(len(calls)) if place not in groups]
    if len(calls) == len(waiting) == 1:
        waiting *= len(unpaired)
    if len(waiting) != len(unpaired):
        waiting = [len(calls)] * len(unpaired)
    for place, result in zip(waiting, unpaired, strict=True):
        groups[place].append(result)
    return groups


def _status(holders: list[dict[str, Any]]) -> str | None:
    """The format has no field for it, so exporters use `extra`."""
    extras = [object_in(holder.get("extra")) for holder in holders]
    flags = [extra.get(key) for extra in extras for key in ("is_error", "tool_result_is_error")]
    said = [flag for flag in flags if isinstance(flag, bool)]
    return None if not said else "error" if any(said) else "ok"


def _text(content: Any) -> str:
    if not any("type" in part for part in objects_in(content)):
        return content_text(content)
    return paragraphs(*map(_part, content))


def _part(part: Any) -> str:
    fields = object_in(part)
    path = text_in(object_in(fields.get("source")).get("path"))
    if fields.get("type") in ("image", "audio") and path and not path.startswith("data:"):
        return f"[{fields['type']}: {name_in(path)}]"
    return content_text(part)
