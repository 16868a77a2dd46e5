"""A log as the benchmarks keep one: a speaker and a text for each step."""

from collections import Counter
from pathlib import Path
from typing import Any

import orjson

from attribution.formats.who_and_when import speaker_of
from attribution.labels import GoldStep
from attribution.logs import Log, Step


def step_text(step: Step) -> str:
    """With its tool calls, which may be the very thing that was marked."""
    lines = [step.content]
    for call in step.tool_calls:
        arguments = "" if call.arguments is None else orjson.dumps(call.arguments).decode()
        outcome = " ".join(filter(None, (call.status, call.result)))
        lines.append(f"{call.name}({arguments})" + (f" -> {outcome}" if outcome else ""))
    return "\n".join(filter(None, lines))


def turn(step: Step) -> dict[str, str]:
    return {"content": step_text(step), "role": speaker_of(step)}


def system_prompt(log: Log) -> dict[str, str]:
    return {agent.name: agent.instructions for agent in log.agents}


def commonest_category(entry: GoldStep) -> str:
    """Of equally common ones, the first perspective's."""
    counts = Counter(view.category for view in entry.perspectives if view.category)
    return counts.most_common(1)[0][0] if counts else ""


def write_json(path: Path, fields: dict[str, Any]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(orjson.dumps(fields, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE))
