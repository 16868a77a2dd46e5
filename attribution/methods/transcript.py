"""The one place that shows a case to a model, fitted to the room in its context.

Long steps lose their middle. Where that would leave too little of each to read, a method shows
fewer steps: `windows`, `up_to`, `around` or `spread`. Every loss is noted.
"""

from collections.abc import Callable, Iterable, Sequence
from copy import copy
from itertools import accumulate
from typing import Self

from attribution.llm import estimate_tokens, fence
from attribution.methods import excerpts
from attribution.methods.blinding import Case
from attribution.methods.excerpts import largest, shortened

READABLE = 160
"""The fewest characters to which a step is cut before fewer steps are shown instead."""

STEPS_SHORTENED = "Long steps were shortened to fit the model's context."
TASK_SHORTENED = "The task or the answers were shortened to fit the model's context."
AGENTS_SHORTENED = "The agents' instructions were shortened or left out to fit the model's context."
EARLIER_LEFT_OUT = "A step was judged without the earliest steps, which did not fit the context."
THINNED = "A range too long for the model's context was shown by evenly spaced steps only."
RELATED_LEFT_OUT = "A step was judged without some related steps, which did not fit the context."

_PART = "Only part of the log is shown. It has steps 0 to {last}."
_FRAME_TOKENS = 100
"""For the tags, the line above and a method's short <question>."""
_MOST_CHARACTERS_A_TOKEN = 8
_FOCUS = 8
"""How many times more of the step in question is shown than of the others."""


class Transcript:
    """With `unfolding`, the model learns neither how the run ended nor how long it was."""

    def __init__(
        self,
        case: Case,
        *,
        prompt_tokens: int,
        instruction_tokens: int,
        note: Callable[[str], None],
        unfolding: bool = False,
    ) -> None:
        self._case, self._note, self._unfolding = case, note, unfolding
        self._texts = [excerpts.texts_of(step) for step in case.steps]
        self._lengths = [max(map(len, texts.values()), default=0) for texts in self._texts]
        self._costs: dict[tuple[int, int], int] = {}
        self._limits = _limits(prompt_tokens * _MOST_CHARACTERS_A_TOKEN)
        whole = (self._cost(step, self._limits[-1]) for step in range(len(case.steps)))
        self._before = list(accumulate(whole, initial=0))
        self._prompt_tokens = prompt_tokens
        self._share(prompt_tokens - instruction_tokens - _FRAME_TOKENS)

    @property
    def room(self) -> int:
        """The tokens that the task and the steps have between them."""
        return self._room + estimate_tokens(self._opening)

    def leaving(self, tokens: int) -> Self:
        """A copy that leaves this much of each prompt for other material."""
        smaller = copy(self)
        smaller._share(self.room - tokens)
        return smaller

    def briefing(self) -> str:
        """What the team was told, with nothing of what it did or answered."""
        return self._fit_opening(self.room, with_outcome=False)

    def briefing_tokens(self) -> int:
        return self._prompt_tokens - self.room + estimate_tokens(self.briefing())

    def show(
        self, steps: Sequence[int], question: object = None, *, focus: int | None = None
    ) -> str:
        """The task, these steps, and the few numbers of a method's question, each fenced."""
        if focus is not None and not self._fits(steps, self._limits[0], focus):
            focus = None
        limit = largest(self._limits, lambda limit: self._fits(steps, limit, focus))
        limits = {step: _limit_for(step, limit, focus) for step in steps}
        if any(self._lengths[step] > limits[step] + len(excerpts.GAP) for step in steps):
            self._note(STEPS_SHORTENED)
        sections = [self._opening]
        if len(steps) < len(self._texts) and not self._unfolding:
            sections.append(_PART.format(last=len(self._texts) - 1))
        sections.append(fence("log", [self._entry(step, limits[step]) for step in steps]))
        if question is not None:
            sections.append(fence("question", question))
        return "\n".join(sections)

    def tokens(self, steps: Sequence[int]) -> int:
        """The most that a prompt with these steps takes, without making it."""
        if isinstance(steps, range):
            whole = self._before[steps.stop] - self._before[steps.start]
        else:
            whole = sum(self._before[step + 1] - self._before[step] for step in steps)
        return self._fixed + min(whole, self._room)

    def windows(self, steps: Sequence[int]) -> list[Sequence[int]]:
        """The steps in as few parts as fit, of about equal size."""
        parts = len(self._cut(steps, self._room))
        if parts == 1:
            return [steps]
        # Searching downwards for the tightest room keeps the last part from being a stub.
        rooms = range(max(self._room, 1), 0, -1)
        return self._cut(steps, largest(rooms, lambda room: len(self._cut(steps, room)) <= parts))

    def fewest_in_a_window(self) -> int:
        """How many steps are sure to share a window, whichever they are."""
        dearest = max(self._cost(step, READABLE) for step in range(len(self._texts)))
        return max(self._room // dearest, 2)

    def up_to(self, last: int) -> range:
        """A step with as many as fit of those before it. Show it with that step as the focus."""
        first = last
        room = self._room_beside(last)
        while first > 0 and (room := room - self._cost(first - 1, READABLE)) >= 0:
            first -= 1
        if first > 0:
            self._note(EARLIER_LEFT_OUT)
        return range(first, last + 1)

    def around(self, focus: int, related: Iterable[int]) -> list[int]:
        """A step with as many as fit of others, which come most wanted first. In log order."""
        steps, room = [focus], self._room_beside(focus)
        for step in dict.fromkeys(step for step in related if step != focus):
            if (room := room - self._cost(step, READABLE)) < 0:
                self._note(RELATED_LEFT_OUT)
                break
            steps.append(step)
        return sorted(steps)

    def spread(self, steps: range) -> Sequence[int]:
        """The range, or as many evenly spaced steps of it as fit, with both of its ends."""
        if len(steps) <= 2 or self._fits(steps, READABLE):
            return steps

        def spaced(count: int) -> list[int]:
            return [steps[place * (len(steps) - 1) // (count - 1)] for place in range(count)]

        self._note(THINNED)
        return spaced(largest(range(2, len(steps)), lambda n: self._fits(spaced(n), READABLE)))

    def _share(self, room: int) -> None:
        for_opening = max(room // 3, room - self._before[-1])
        self._opening = self._fit_opening(for_opening, with_outcome=not self._unfolding)
        self._room = room - estimate_tokens(self._opening)
        self._fixed = self._prompt_tokens - self._room

    def _room_beside(self, focus: int) -> int:
        return self._room - min(self._cost(focus, READABLE * _FOCUS), self._room // 2)

    def _cut(self, steps: Sequence[int], room: int) -> list[Sequence[int]]:
        """Each part but the last has two steps or more, so that choosing one of each ends."""
        parts, start, used = [], 0, 0
        for place, step in enumerate(steps):
            cost = self._cost(step, READABLE)
            if used + cost > room and place - start >= 2:
                parts.append(steps[start:place])
                start, used = place, 0
            used += cost
        return [*parts, steps[start:]]

    def _fits(self, steps: Iterable[int], limit: int, focus: int | None = None) -> bool:
        costs = (self._cost(step, _limit_for(step, limit, focus)) for step in steps)
        return all(total <= self._room for total in accumulate(costs))

    def _cost(self, step: int, limit: int) -> int:
        key = (step, min(limit, self._lengths[step]))
        if key not in self._costs:
            self._costs[key] = excerpts.tokens_in_list(self._entry(step, limit))
        return self._costs[key]

    def _entry(self, step: int, limit: int) -> dict[str, object]:
        heading = excerpts.heading_of(step, self._case.steps[step])
        return {**heading, **shortened(self._texts[step], limit)}

    def _fit_opening(self, room: int, *, with_outcome: bool) -> str:
        """The task comes first, and the agents' instructions have what room it leaves."""
        task = excerpts.task_of(self._case, with_outcome=with_outcome)
        opening = self._fit("task", task, room, TASK_SHORTENED)
        agents = {each.name: each.instructions for each in self._case.agents if each.instructions}
        if not agents:
            return opening
        room -= estimate_tokens(opening) + 1
        roles = self._fit("agent_instructions", agents, room, AGENTS_SHORTENED)
        if estimate_tokens(roles) > room:
            self._note(AGENTS_SHORTENED)
            return opening
        return f"{opening}\n{roles}"

    def _fit(self, label: str, texts: dict[str, str], room: int, note: str) -> str:
        def fits(limit: int) -> bool:
            return estimate_tokens(fence(label, shortened(texts, limit))) <= room

        kept = shortened(texts, largest(self._limits, fits))
        if kept != texts:
            self._note(note)
        return fence(label, kept)


def _limits(longest: int) -> list[int]:
    """A short ladder of lengths, so that the cost of a step at each is counted only once."""
    limits = [READABLE // 8, READABLE // 4, READABLE // 2, READABLE]
    while limits[-1] < longest:
        limits.append(limits[-1] * 9 // 8)
    return limits


def _limit_for(step: int, limit: int, focus: int | None) -> int:
    return limit * _FOCUS if step == focus else limit
