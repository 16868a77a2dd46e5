"""The parts of a case as data for a prompt, with long texts cut to a number of characters."""

import json
from bisect import bisect_left
from collections.abc import Callable, Sequence
from typing import TypeVar

from attribution.llm import estimate_tokens, fence
from attribution.logs import Step
from attribution.methods.blinding import Case

Size = TypeVar("Size")

GAP = " […] "

_EMPTY_FENCE = estimate_tokens(fence("", ""))


def texts_of(step: Step) -> dict[str, str]:
    calls = []
    for call in step.tool_calls:
        arguments = "" if call.arguments is None else json.dumps(call.arguments, ensure_ascii=False)
        outcome = " ".join(filter(None, (call.status, call.result)))
        calls.append(f"{call.name}({arguments})" + (f" -> {outcome}" if outcome else ""))
    texts = {"input": step.model_input, "text": step.content, "tools": "\n".join(calls)}
    return {name: text for name, text in texts.items() if text}


def heading_of(number: int, step: Step) -> dict[str, object]:
    kind = None if step.kind == "message" else step.kind
    heading = {"step": number, "agent": step.agent, "kind": kind, "to": step.recipient}
    return {name: value for name, value in heading.items() if value is not None}


def task_of(case: Case, *, with_outcome: bool) -> dict[str, str]:
    texts = {
        "task": case.task,
        "expected_answer": case.expected_answer,
        "team_answer": case.final_answer if with_outcome else None,
    }
    return {name: text for name, text in texts.items() if text is not None}


def shortened(texts: dict[str, str], characters: int) -> dict[str, str]:
    """Without the middle of each long text, since results and errors tend to come last."""
    tail = characters // 3
    return {
        name: text
        if len(text) <= characters + len(GAP)
        else text[: characters - tail] + GAP + text[len(text) - tail :]
        for name, text in texts.items()
    }


def tokens_in_list(item: object) -> int:
    """What an item and its comma add to a fenced list."""
    return estimate_tokens(fence("", item)) - _EMPTY_FENCE + len('"",')


def largest(sizes: Sequence[Size], fits: Callable[[Size], bool]) -> Size:
    """Of rising sizes, the last that fits, or else the first."""
    if fits(sizes[-1]):
        return sizes[-1]
    return sizes[max(bisect_left(sizes, True, key=lambda size: not fits(size)) - 1, 0)]
