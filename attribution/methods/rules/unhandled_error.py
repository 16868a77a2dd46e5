"""A tool failed, and nobody made up for it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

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
_NO_SUCH_TOOL = re.compile(
    r"(?:unknown|no such|no|not a valid) (?:tool|function)\b"
    r"|\b(?:tool|function) \S{1,80} (?:is )?(?:not found|does not exist|not available)",
    re.IGNORECASE,
)
_CALLERS_FAULT = re.compile(
    r"(?:Syntax|Indentation|Name|Type|Attribute|Key|Index|Import|ModuleNotFound|Validation)Error"
    r"|(?i:invalid (?:argument|param|input|syntax)|missing required|(?:unknown|no such) "
    r"(?:table|column|action|command|language)|command not found)"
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
    worked = [turn for turn in story.turns if turn.outputs and not turn.failed]
    last_success = worked[-1].number if worked else -1
    last_answer = {_request(story, turn): turn.number for turn in worked}
    told = bool(ADMISSION.search(story.case.final_answer or ""))
    admits = cache(lambda number: _admits(story.turns[number]))
    for failures in _unmended(story):
        first, last = failures[0], failures[-1]
        request = _request(story, first.turn)
        if request and last_answer.get(request, -1) > last.turn.number:
            continue  # this tool or another answered the same request later
        reaction = story.next_own[last.turn.number]
        if reaction and admits(reaction.number):
            gave_up = told or story.next_own[reaction.number] is None
            if last_success > reaction.number or gave_up:
                continue
        yield _hit(story, first, last, reaction)


def _unmended(story: Story) -> Iterator[list[_Outcome]]:
    """Each row of a tool's failures that no success of that tool ended.

    Once the caller has handed on its work, a success is for some other request.
    """
    rows: dict[str, list[_Outcome]] = {}
    waiting: dict[str, dict[str, None]] = {}
    for turn in story.turns:
        if turn.is_own and turn.step.recipient and not turn.step.tool_calls:
            tools = waiting.pop(turn.agent, {})
            if tools and not _admits(turn):
                yield from (rows.pop(tool) for tool in tools if tool in rows)
        for outcome in _outcomes(turn):
            if not outcome.failed:
                rows.pop(outcome.tool, None)
                continue
            rows.setdefault(outcome.tool, []).append(outcome)
            if _request(story, turn):
                waiting.setdefault(story.callers[turn.number].agent, {})[outcome.tool] = None
    yield from rows.values()


def _request(story: Story, turn: Turn) -> str:
    caller = story.callers.get(turn.number)
    return next((each for each in caller.arguments[:1] if each != "{}"), "") if caller else ""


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


def _hit(story: Story, first: _Outcome, last: _Outcome, reaction: Turn | None) -> Hit:
    """The error is only the symptom: of a bad call, or of going on without its result."""
    error = excerpt(first.output, *first.span)
    caller = story.callers.get(first.turn.number, first.turn)
    if _NO_SUCH_TOOL.search(error) and (naming := story.first_naming.get(first.tool)):
        turn, start = naming
        if turn.number < caller.number:
            return Hit(
                turn.number,
                f"It calls for {first.tool}, which step {first.turn.number} shows is no tool "
                f"of {caller.step.agent}.",
                "Plan with the tools that the team has.",
                quote(turn.number, turn.step.content, start, start + len(first.tool))
                + first.quotation,
            )
    if reaction is None or _CALLERS_FAULT.search(error) or _NO_SUCH_TOOL.search(error):
        return Hit(
            caller.number,
            f"This call of {first.tool} failed at step {first.turn.number}, "
            "and was never put right.",
            "Correct the call by what the error says, and run it again before going on.",
            quote(caller.number, caller.opening) + first.quotation,
        )
    return Hit(
        reaction.number,
        f"{last.tool} failed at step {last.turn.number}, and {reaction.step.agent} went on "
        "without its result.",
        "Try again, get the result another way, or say that it could not be had.",
        last.quotation + quote(reaction.number, reaction.opening),
    )


RULE = BuiltIn(
    "Unhandled tool error",
    "A tool failed, and nobody got it to work, found another way or owned up.",
    "Tool Usage Error",
    find=_find,
)
