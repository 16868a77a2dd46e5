"""The answer is in no tool's result."""

import re
from collections.abc import Iterator

from attribution.methods.rules.figures import figures_in, telling_words, values_in
from attribution.methods.rules.hits import BuiltIn, Hit, excerpt, quote
from attribution.methods.rules.turns import Story
from attribution.methods.rules.unhandled_error import ADMISSION

_STATED = re.compile(
    r"(?:final answer\*{0,2}:|\bthe (?:final )?answer is:?|^#{1,3} answer$)[\s*]{0,10}(\S.{0,300})",
    re.IGNORECASE | re.MULTILINE,
)
_MOST_WORDS = 12
"""Longer prose with no figure in it has no one thing to look for."""
_VERDICTS = frozenset({"yes", "true", "false", "none", "done", "terminate"})


def _find(story: Story) -> Iterator[Hit]:
    answer = story.case.final_answer or _stated(story)
    if not answer or ADMISSION.search(answer) or _results_are_missing(story):
        return
    given = [story.case.task, *(text for t in story.turns if t.is_given for text in t.said)]
    results = [text for turn in story.turns if not turn.failed for text in turn.outputs]
    own = [turn for turn in story.turns if turn.is_own]
    values = {each.value for each in figures_in(answer, None) if not each.counts_steps}
    if claims := values.difference(*map(values_in, given)):
        if _support(claims, results):
            return
        stating = (each for turn in own for each in turn.said_figures if each.value in claims)
        if first := next((each for each in stating if not each.counts_steps), None):
            yield from _hit(first.step, first.text, (first.start, first.end), answer, results)
    elif not values and len(words := set(telling_words(answer)) - _VERDICTS) <= _MOST_WORDS:
        claims = words.difference(*map(telling_words, given))
        if claims and not any(claims.intersection(telling_words(text)) for text in results):
            for number, text in ((turn.number, text) for turn in own for text in turn.said):
                if claims.issubset(telling_words(text)):
                    found = re.search(re.escape(min(claims)[:50]), text, re.IGNORECASE)
                    yield from _hit(
                        number, text, found.span() if found else (0, 0), answer, results
                    )
                    return


def _stated(story: Story) -> str:
    """For a log that records no answer of its own."""
    for turn in reversed(story.turns):
        if turn.is_own and (answers := _STATED.findall(turn.step.content)):
            return str(answers[-1]).strip()
    return ""


def _results_are_missing(story: Story) -> bool:
    """As in the outputs view. What cannot be seen may well support the answer."""
    answered = {
        story.callers.get(t.number, t).number for t in story.turns if t.is_output or t.outputs
    }
    return any(
        turn.step.kind == "tool_call" and not turn.step.tool_calls and turn.number not in answered
        for turn in story.turns
    )


def _support(claims: set[str], results: list[str]) -> bool:
    """A result supports what it rounds to, and a share supports its percentage."""
    found = set[str]().union(*map(values_in, results))
    wanted = {(_number(claim), len(claim.partition(".")[2])) for claim in claims}
    places = {each for _, each in wanted}
    numbers = (number for value in found if (number := _number(value)) is not None)
    return bool(claims & found) or any(
        (round(number * scale, each), each) in wanted
        for number in numbers
        for scale in (1, 100)
        for each in places
    )


def _number(value: str) -> float | None:
    try:
        return float(value)
    except ValueError:
        return None


def _hit(
    step: int | None, text: str, span: tuple[int, int], answer: str, results: list[str]
) -> Iterator[Hit]:
    """The step that first says it made it up. The last only repeats it."""
    lack = "is in no tool's result" if results else "has no tool's result behind it"
    if step is not None:
        yield Hit(
            step,
            f"The answer, “{excerpt(answer, 0, 80)}”, {lack}. It first appears here.",
            "Look it up or compute it with a tool, or say that it is unchecked.",
            quote(step, text, *span),
        )


RULE = BuiltIn(
    "Unsupported answer",
    "What the answer adds to the task is in no tool's result.",
    "Verification Error",
    find=_find,
    symptom=True,
)
