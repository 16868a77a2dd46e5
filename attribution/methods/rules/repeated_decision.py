"""An agent decided the same thing more than three times, and got nowhere new."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator

from attribution.methods.rules.hits import BuiltIn, Hit, quote
from attribution.methods.rules.turns import Story, Turn

_ALLOWED = 3
_COUNTER = re.compile(
    r"\b(?:round|attempt|turn|try|retry) #?\d{1,9}(?:(?: of |/)\d{1,9})?(?=:(?!\d)|[)\]]| [-–—] )"
)
"""Only as a label, as in "Round 2: …". In "Try 8080" the number is the decision."""
_WORD = re.compile(r"\w+")
_COURTESIES = frozenset(
    _WORD.findall("ok okay yes sure thanks thank you done terminate noted understood got it")
)


def _find(story: Story) -> Iterator[Hit]:
    answers: dict[int, list[str]] = defaultdict(list)
    for number, caller in story.callers.items():
        answers[caller.number] += story.turns[number].outputs
    same: dict[Hashable, list[Turn]] = defaultdict(list)
    for turn in story.turns:
        if turn.is_own and (decision := _decision(turn)):
            # Paging or polling asks the same each time, but gets something new.
            same[turn.agent, turn.step.recipient, decision, tuple(answers[turn.number])].append(
                turn
            )
    for turns in same.values():
        if len(turns) > _ALLOWED:
            first, again = turns[:2]
            yield Hit(
                again.number,
                f"{first.step.agent} made the same decision {len(turns):,} times, from step "
                f"{first.number} to step {turns[-1].number}. This is its first repeat.",
                "When a move changes nothing, try another, give ground or ask for help.",
                sum((quote(each.number, each.opening) for each in turns[: _ALLOWED + 1]), ()),
            )


def _decision(turn: Turn) -> Hashable:
    step = turn.step
    if step.tool_calls:
        return (*(call.name for call in step.tool_calls), *turn.arguments)
    words = tuple(_WORD.findall(_COUNTER.sub("", step.content.casefold())))
    idle = step.kind == "reasoning" or (step.kind == "message" and _COURTESIES.issuperset(words))
    return None if idle else words


RULE = BuiltIn(
    "Repeated decision",
    "An agent made the same decision more than three times, with nothing new from any tool.",
    "Planning Error",
    find=_find,
)
