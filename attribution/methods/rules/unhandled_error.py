"""A tool failed, and nobody made up for it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from attribution.findings import Quotation
from attribution.methods.rules.errors import error_in
from attribution.methods.rules.hits import BuiltIn, Hit, excerpt, quote
from attribution.methods.rules.turns import Story, Turn

ADMISSION = re.compile(
    r"\b(?:errors?|fail(?:s|ed|ure)?|unable|unavailable|cannot|(?:could|can|did) ?n[o'’]t"
    r"|timed out|not (?:available|found|possible))\b",
    re.IGNORECASE,
)
_MAKING_DO = re.compile(
    r"\b(?:assum|guess|ignor|simulat|hypothetical|placeholder|anyway|default|treat)", re.IGNORECASE
)
_CALLERS_FAULT = re.compile(
    r"(?:Syntax|Indentation|Name|Type|Attribute|Key|Index|Import|ModuleNotFound|Validation)Error"
    r"|(?i:invalid (?:argument|param|input|syntax)|missing required|(?:unknown|no such) "
    r"(?:tool|table|column|function|action|command|language)|command not found)"
)


@dataclass(frozen=True)
class _Outcome:
    tool: str
    turn: Turn
    output: str
    failed: bool

    @property
    def span(self) -> tuple[int, int]:
        return error_in(self.output) or (0, 160)

    @property
    def quotation(self) -> tuple[Quotation, ...]:
        return quote(self.turn.number, self.output or self.turn.opening, *self.span)


def _find(story: Story) -> Iterator[Hit]:
    unmended: dict[str, list[_Outcome]] = {}
    last_success = -1
    last_success_with: dict[str, int] = {}
    for turn in story.turns:
        for outcome in _outcomes(turn):
            if outcome.failed:
                unmended.setdefault(outcome.tool, []).append(outcome)
            else:
                unmended.pop(outcome.tool, None)
                last_success = turn.number
        if turn.outputs and not turn.failed:
            asked = story.callers.get(turn.number, turn).arguments
            last_success_with.update(dict.fromkeys(asked[:1], turn.number))
    told = bool(ADMISSION.search(story.case.final_answer or ""))
    admitted: dict[int, bool] = {}
    for failures in unmended.values():
        first, last = failures[0], failures[-1]
        ended = last.turn.number
        caller = story.callers.get(first.turn.number, first.turn)
        if any(last_success_with.get(each, -1) > ended for each in caller.arguments[:1]):
            continue  # another tool answered the same request
        if reaction := story.next_own[ended]:
            if reaction.number not in admitted:
                admitted[reaction.number] = _admits(reaction)
            gave_up = told or story.next_own[reaction.number] is None
            if admitted[reaction.number] and (last_success > reaction.number or gave_up):
                continue
        yield _hit(first, last, caller, reaction)


def _outcomes(turn: Turn) -> Iterator[_Outcome]:
    step = turn.step
    only_by_text = turn.failed and not step.failed
    for call in step.tool_calls:
        output = call.result or (step.content if turn.is_output else "")
        status = call.status or step.status
        if output or status == "error" or turn.is_output:
            by_text = bool(error_in(output)) if call.result else only_by_text
            yield _Outcome(call.name, turn, output, status == "error" or by_text)
    if not step.tool_calls and turn.is_output:
        yield _Outcome(step.agent, turn, step.content, turn.failed)


def _admits(turn: Turn) -> bool:
    text = turn.step.content
    return bool(ADMISSION.search(text)) and not _MAKING_DO.search(text)


def _hit(first: _Outcome, last: _Outcome, caller: Turn, reaction: Turn | None) -> Hit:
    """The error is only the symptom: of a bad call, or of going on without its result."""
    error = excerpt(first.output, *first.span)
    if reaction is None or _CALLERS_FAULT.search(error):
        return Hit(
            caller.number,
            f"This call of {first.tool} failed at step {first.turn.number}, "
            "and no later call of it succeeded.",
            "Correct the call by what the error says, and run it again before going on.",
            quote(caller.number, caller.opening) + first.quotation,
        )
    return Hit(
        reaction.number,
        f"{last.tool} failed at step {last.turn.number}, and {reaction.step.agent} went on "
        "without its result. No later call of it succeeded.",
        "Try again, get the result another way, or say that it could not be had.",
        last.quotation + quote(reaction.number, reaction.opening),
    )


RULE = BuiltIn(
    "Unhandled tool error",
    "A tool failed, and nobody got it to work, found another way or owned up.",
    "Tool Usage Error",
    symptom=False,
    find=_find,
)
