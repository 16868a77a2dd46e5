"""The steps that a model sees beside the marks, shortened to the room that is left."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from attribution.llm import estimate_tokens, fence
from attribution.logs import Step

CONTEXT_STEPS = 4
"""How many steps before the marked one a merge may draw on."""

GAP = " […] "
SHORTENED = "The log is shortened to fit: […] stands for text that is left out."
LEFT_OUT = "The log is left out, because there is no room for it."

_SHORTEST_EXCERPT = 40
_MOST_CHARACTERS_A_TOKEN = 8


@dataclass(frozen=True)
class Excerpt:
    step: int
    agent: str
    text: str


@dataclass(frozen=True)
class Context:
    excerpts: tuple[Excerpt, ...] = ()
    notice: str = ""

    def render(self) -> str:
        log = fence("log", self.excerpts) if self.excerpts else ""
        return "\n".join(filter(None, (self.notice, log)))


def fit(steps: Sequence[Step], marked: int, tokens: int) -> Context:
    """For a merge, in which the marked step is the last."""
    steps = steps[-(CONTEXT_STEPS + 1) :]
    return fit_from(marked - len(steps) + 1, steps, marked, tokens)


def fit_from(first: int, steps: Sequence[Step], marked: int, tokens: int) -> Context:
    """Cut the middle out of the longest steps. The marked one keeps the most."""
    whole = tuple(
        Excerpt(number, step.agent, _text(step)) for number, step in enumerate(steps, start=first)
    )

    def within(characters: int) -> Context:
        excerpts = tuple(
            _shorten(excerpt, characters * (3 if excerpt.step == marked else 1))
            for excerpt in whole
        )
        return Context(excerpts, "" if excerpts == whole else SHORTENED)

    longest = max((len(excerpt.text) for excerpt in whole), default=0)
    low = _SHORTEST_EXCERPT
    high = limit = max(low, min(longest, tokens * _MOST_CHARACTERS_A_TOKEN))
    best = Context(notice=LEFT_OUT)
    while low <= high:
        candidate = within(limit)
        if estimate_tokens(candidate.render()) <= tokens:
            best, low = candidate, limit + 1
        else:
            high = limit - 1
        limit = (low + high) // 2
    return best


def _text(step: Step) -> str:
    lines = [step.content]
    for call in step.tool_calls:
        arguments = "" if call.arguments is None else json.dumps(call.arguments, ensure_ascii=False)
        outcome = " ".join(filter(None, (call.status, call.result)))
        lines.append(f"{call.name}({arguments})" + (f" -> {outcome}" if outcome else ""))
    return "\n".join(filter(None, lines))


def _shorten(excerpt: Excerpt, characters: int) -> Excerpt:
    text = excerpt.text
    if len(text) <= characters:
        return excerpt
    tail = characters // 3
    return Excerpt(excerpt.step, excerpt.agent, text[: characters - tail] + GAP + text[-tail:])
