"""Applying a team's rule, in one pass over the steps for each of its conditions."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from itertools import accumulate

from attribution.findings import Quotation
from attribution.methods.rules.errors import error_in
from attribution.methods.rules.hits import Hit, quote
from attribution.methods.rules.patterns import Pattern, compiled
from attribution.methods.rules.rule import NearbyConditions, Rule, StepConditions
from attribution.methods.rules.turns import Story, Turn

Matches = dict[int, tuple[Quotation, ...]]


def apply(rule: Rule, story: Story, note: Callable[[str], None]) -> Iterator[Hit]:
    """At most one hit for each step. `note` hears of any text that was not searched whole."""

    def cut_short() -> None:
        note(f"The rule “{rule.name}” searched only the start and end of a long step.")

    own = _matches(rule.when, story, cut_short)
    sides = {"before": rule.before, "after": rule.after}
    near = {side: _matches(each, story, cut_short) for side, each in sides.items() if each and own}
    steps = {side: list(matches) for side, matches in near.items()}
    blamed = set()
    for number, quotations in own.items():
        found = {"step": number}
        for side, conditions in sides.items():
            if conditions is None:
                continue
            other = _nearest(steps[side], number, conditions, later=side == "after")
            if (other is None) != conditions.absent:
                break
            if other is not None:
                found[side] = other
                quotations += near[side][other]
        else:
            if (step := found[rule.blame]) not in blamed:
                blamed.add(step)
                in_order = sorted(quotations, key=lambda each: each.step)
                yield Hit(step, rule.reason, rule.ideal_action, tuple(in_order))


def _nearest(steps: list[int], to: int, conditions: NearbyConditions, *, later: bool) -> int | None:
    place = bisect_right(steps, to) if later else bisect_left(steps, to) - 1
    if not 0 <= place < len(steps):
        return None
    near = conditions.within is None or abs(steps[place] - to) <= conditions.within
    return steps[place] if near else None


def _matches(conditions: StepConditions, story: Story, cut_short: Callable[[], None]) -> Matches:
    matches: Matches = {}
    turns = [turn for turn in story.turns if _fits(conditions, turn)]
    texts = [text for turn in turns for text in turn.texts]
    pattern = compiled(conditions.pattern).for_all(texts) if conditions.pattern else None
    if pattern and not all(map(pattern.covers, texts)):
        cut_short()
    for turn in turns:
        if (quotations := _evidence(conditions, pattern, turn)) is not None:
            matches[turn.number] = quotations
    return matches


def _fits(wanted: StepConditions, turn: Turn) -> bool:
    step = turn.step
    tools = ("", *(call.name.casefold() for call in step.tool_calls))
    return (
        wanted.agent.casefold() in ("", turn.agent)
        and wanted.recipient.casefold() in ("", (step.recipient or "").casefold())
        and wanted.kind in (None, step.kind)
        and wanted.tool.casefold() in tools
        and (wanted.failed is None or wanted.failed == turn.failed)
    )


def _evidence(
    wanted: StepConditions, pattern: Pattern | None, turn: Turn
) -> tuple[Quotation, ...] | None:
    """None if the step lacks a phrase or the pattern."""
    quotations: tuple[Quotation, ...] = ()
    searches = [_phrase(words) for words in wanted.words]
    if pattern:
        searches.append(pattern.search)
    for search in searches:
        spans = ((text, span) for text in turn.texts or [""] if (span := search(text)))
        if (first := next(spans, None)) is None:
            return None
        quotations += quote(turn.number, first[0], *first[1])
    for output in turn.outputs if wanted.failed else ():
        if span := error_in(output):
            quotations += quote(turn.number, output, *span)
            break
    return tuple(dict.fromkeys(quotations)) or quote(turn.number, turn.opening)


def _phrase(words: str) -> Callable[[str], tuple[int, int] | None]:
    sought = words.casefold()

    def search(text: str) -> tuple[int, int] | None:
        folded = text.casefold()
        if (start := folded.find(sought)) < 0:
            return None
        if len(folded) != len(text):  # ß folds to two letters
            lengths = accumulate(len(letter.casefold()) for letter in text)
            start = next(place for place, length in enumerate(lengths) if length > start)
        return start, start + len(words)

    return search
