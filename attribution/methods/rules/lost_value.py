"""A value that the team was given did not survive a hand-off."""

import re
from collections.abc import Iterator

from attribution.findings import Quotation
from attribution.methods.rules.figures import Figure, figures_in, telling_words, values_in
from attribution.methods.rules.hits import BuiltIn, Hit, excerpt, place, quote
from attribution.methods.rules.turns import Story, Turn

_SENTENCE_END = re.compile(r"[.!?;] |\n")
_RESTATED, _FEWEST_WORDS = 0.7, 4
_SHORT_RESULT = 1000
"""The numbers of a whole page are not all required."""
_MOST_REQUIRED = 50
_ACTION = "Pass the value on exactly as it was given, and have the receiver confirm it."


def _find(story: Story) -> Iterator[Hit]:
    last_use = {
        figure.value: t.number for t in story.turns if t.is_own for figure in t.said_figures
    }
    last_use |= dict.fromkeys(values_in(story.case.final_answer or ""), len(story.turns))
    known = _Known()
    known.learn(story.case.task, None, required=True)
    seen = values_in(story.case.task).union(*(values_in(a.instructions) for a in story.case.agents))
    briefed: set[str] = set()
    blamed: set[str] = set()
    for turn in story.turns:
        if receiver := _receiver(story, turn):
            losses = list(_changed(turn, known, seen))
            if receiver not in briefed and turn.step.recipient:
                losses += _dropped(turn, known, last_use)
            briefed.add(receiver)
            for lost, hit in losses:
                if lost.value not in blamed:
                    blamed.add(lost.value)
                    yield hit
        for text in turn.texts:
            seen |= values_in(text)
        for text in turn.said if turn.is_given and turn.agent != "system" else ():
            known.learn(text, turn.number, required=True)
        for text in turn.outputs:
            if len(text) <= _SHORT_RESULT and not turn.failed:
                known.learn(text, turn.number, required=False)


class _Known:
    """The values that the task, people and tools have given so far."""

    def __init__(self) -> None:
        self.labelled: dict[str, dict[str, Figure]] = {}
        self.required: dict[str, tuple[Figure, frozenset[str]]] = {}
        """With the words of the sentence that asks for each."""
        self.latest: list[Figure] = []
        """Those of the last result, which is what a hand-off most often passes on."""

    def learn(self, text: str, step: int | None, *, required: bool) -> None:
        figures = [figure for figure in figures_in(text, step) if not figure.counts_steps]
        if not required:
            self.latest = figures[:_MOST_REQUIRED]
        for figure in figures:
            for name in _names(figure):
                self.labelled.setdefault(name, {}).setdefault(figure.value, figure)
            if required and len(self.required) < _MOST_REQUIRED:
                self.required.setdefault(figure.value, (figure, _sentence(figure)))

    def meant_by(self, figure: Figure) -> Figure | None:
        """The one value of this name. Sums share a unit too, so that alone needs a likeness."""
        for name in _names(figure):
            if len(values := self.labelled.get(name, {})) == 1:
                (known,) = values.values()
                converted = known.unit and figure.unit and known.unit != figure.unit
                if not converted and (name == figure.label or _alike(known.value, figure.value)):
                    return known
        unit = figure.unit
        slips = (each for each in self.latest if _alike(each.value, figure.value))
        return next((each for each in slips if unit and each.unit == unit), None)


def _names(figure: Figure) -> list[str]:
    unit = figure.unit
    return list(filter(None, (figure.label, unit and f"unit {unit}")))


def _receiver(story: Story, turn: Turn) -> str:
    """In a chat that names no recipients, it is whoever speaks next."""
    step = turn.step
    if not turn.is_own:
        return ""
    if step.recipient:
        return step.recipient.casefold() if step.recipient.casefold() != turn.agent else ""
    if step.content.startswith("Received from "):
        return turn.agent
    following = story.next_own[turn.number]
    speaks = step.kind == "message" and "```" not in step.content
    return following.agent if speaks and following and following.agent != turn.agent else ""


def _changed(turn: Turn, known: _Known, seen: set[str]) -> Iterator[tuple[Figure, Hit]]:
    passed = {figure.value for figure in turn.said_figures}
    for figure in turn.said_figures:
        if figure.value in seen or figure.counts_steps:
            continue
        if (given := known.meant_by(figure)) and given.value not in passed:
            if _rounds_to(given.value, figure.value):
                continue
            reason = (
                f"The hand-off says {figure.written} where {place(given.step)} has "
                f"{given.written}: “{excerpt(given.text, given.start, given.end)}”"
            )
            yield given, Hit(turn.number, reason, _ACTION, _quote(given) + _quote(figure))


def _dropped(turn: Turn, known: _Known, last_use: dict[str, int]) -> Iterator[tuple[Figure, Hit]]:
    """A brief for a part of the task needs only that part's values, so it must restate the rest."""
    words = {word for text in turn.said for word in telling_words(text)}
    for given, sentence in known.required.values():
        restated = len(sentence & words) >= max(_RESTATED * len(sentence), _FEWEST_WORDS)
        if restated and last_use.get(given.value, -1) < turn.number:
            reason = (
                f"The hand-off restates {place(given.step)} without {given.written}, which no "
                f"agent uses after it: “{excerpt(given.text, given.start, given.end)}”"
            )
            quotations = _quote(given) + quote(turn.number, turn.opening)
            yield given, Hit(turn.number, reason, _ACTION, quotations)


def _sentence(figure: Figure) -> frozenset[str]:
    before = _SENTENCE_END.split(figure.text[max(figure.start - 200, 0) : figure.start])[-1]
    after = _SENTENCE_END.split(figure.text[figure.end : figure.end + 200])[0]
    return frozenset(telling_words(f"{before} {after}")) - {figure.label, figure.unit}


def _alike(one: str, other: str) -> bool:
    """As a slip of the pen makes them: digits swapped, one changed, or the point moved."""
    if one.replace(".", "").strip("0") == other.replace(".", "").strip("0"):
        return True
    if len(one) != len(other):
        return False
    changed = sum(a != b for a, b in zip(one, other, strict=True))
    # Short amounts, such as an offer of 125 under a limit of 195, differ in one digit by chance.
    long = len(one.replace(".", "").strip("0")) > 3
    return sorted(one) == sorted(other) or (changed == 1 and long)


def _rounds_to(exact: str, short: str) -> bool:
    try:
        return round(float(exact), len(short.partition(".")[2])) == float(short)
    except ValueError:
        return False


def _quote(figure: Figure) -> tuple[Quotation, ...]:
    return quote(figure.step, figure.text, figure.start, figure.end)


RULE = BuiltIn(
    "Value lost in a hand-off",
    "A number, date or code that the team was given is changed or left out when it is passed on.",
    "Contextual Understanding Error",
    find=_find,
)
