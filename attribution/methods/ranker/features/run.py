"""What several features need to know of a case, worked out once."""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import cached_property

import numpy as np

from attribution.intervals import Floats
from attribution.methods.blinding import Case
from attribution.methods.ranker.features.cues import COMMON
from attribution.methods.ranker.features.passage import Passage, read, words_in
from attribution.methods.ranker.features.series import floats, of_previous
from attribution.methods.rules.turns import Turn

_SUBSTANTIAL = 8
"""Fewer words only pass the turn on, or sign off."""
_ENDING = 3
_SHARES = 10**6


class Run:
    def __init__(self, case: Case) -> None:
        self.case, self.steps, self.size = case, case.steps, len(case.steps)
        self.index = floats(range(self.size))
        self.passages = [read(step) for step in case.steps]
        self.task = frozenset(words_in(case.task)) - COMMON
        numbers: dict[str, int] = {}
        self.speaker = np.array([numbers.setdefault(s.agent, len(numbers)) for s in case.steps])
        self.length = self.each(lambda passage: passage.length)
        self.code = self.each(lambda passage: passage.code)
        self.error = self.each(lambda passage: passage.error)

    def each(self, measure: Callable[[Passage], float]) -> Floats:
        return floats([measure(passage) for passage in self.passages])

    def cue(self, kind: str) -> Floats:
        return self.each(lambda passage: passage.cues[kind])

    def kind(self, *kinds: str) -> Floats:
        return floats([step.kind in kinds for step in self.steps])

    def speaker_total(self, values: Floats) -> Floats:
        return floats(np.bincount(self.speaker, values)[self.speaker])

    def speaker_mean(self, values: Floats) -> Floats:
        return self.speaker_total(values) / self.turns

    @cached_property
    def turns(self) -> Floats:
        return self.speaker_total(np.ones(self.size))

    @cached_property
    def turn(self) -> Floats:
        """How often the speaker has spoken before."""
        turn = np.zeros(self.size)
        for number, earlier in enumerate(self.own_previous):
            turn[number] = 0 if earlier is None else turn[earlier] + 1
        return turn

    @cached_property
    def own_previous(self) -> list[int | None]:
        return self._same_speaker(range(self.size))

    @cached_property
    def own_next(self) -> list[int | None]:
        return self._same_speaker(reversed(range(self.size)))

    def at(self, steps: list[int | None], values: Floats) -> Floats:
        return floats([0 if step is None else values[step] for step in steps])

    def likeness(self, steps: Iterable[int | None]) -> Floats:
        """The share of each step's words that the given step has too."""
        return floats(
            [
                0 if other is None else part(passage.words, self.passages[other].words)
                for passage, other in zip(self.passages, steps, strict=True)
            ]
        )

    @cached_property
    def directs(self) -> Floats:
        return floats([bool(step.recipient) for step in self.steps])

    @cached_property
    def request(self) -> list[int | None]:
        """The step that was addressed to this speaker since it last spoke."""
        waiting: dict[str, int] = {}
        requests = []
        for number, step in enumerate(self.steps):
            requests.append(waiting.pop(step.agent, None))
            if step.recipient:
                waiting[step.recipient] = number
        return requests

    @cached_property
    def output(self) -> Floats:
        """A tool's result, or the reply to code from a speaker that mostly gives such replies."""
        replies = of_previous(self.code) * (1 - self.code)
        printed = self.speaker_total(self.each(lambda passage: passage.printed)) > 0
        runner = ((self.speaker_mean(replies) >= 0.5) | printed) & (
            self.speaker_total(self.code) == 0
        )
        return floats(np.maximum(self.kind("tool_result"), runner))

    @cached_property
    def restates(self) -> Floats:
        """Little but the task's own words."""
        return self.each(lambda passage: part(passage.words, self.task) > 0.9)

    @cached_property
    def given(self) -> Floats:
        """The team was told it, by "user", "human" or "system". No other name is read."""
        return floats([Turn(number, step).is_given for number, step in enumerate(self.steps)])

    @cached_property
    def work(self) -> Floats:
        """An agent's own contribution: no input, output, aside, order or copy of the task."""
        other = self.given + self.output + self.directs + self.restates
        other += self.kind("reasoning", "state")
        return floats((other == 0) & ((self.length >= _SUBSTANTIAL) | (self.code > 0)))

    @cached_property
    def new(self) -> list[frozenset[str]]:
        """Each step's words that neither the task nor an earlier step has."""
        seen, new = set(self.task), []
        for passage in self.passages:
            new.append(passage.words - seen)
            seen |= passage.words
        return new

    @cached_property
    def novelty(self) -> Floats:
        return floats([len(new) for new in self.new]) / self.each(lambda p: len(p.words) or 1)

    @cached_property
    def new_numbers(self) -> list[frozenset[str]]:
        return [new & each.numbers for new, each in zip(self.new, self.passages, strict=True)]

    @cached_property
    def uses(self) -> Counter[str]:
        return Counter(word for passage in self.passages for word in passage.words)

    @cached_property
    def closing(self) -> Passage:
        """The last step of substance."""
        return self.passages[max(np.flatnonzero(self.work), default=self.size - 1)]

    @cached_property
    def answer(self) -> frozenset[str]:
        """The final answer's values, or else those that the last steps of prose dwell on."""
        if stated := frozenset(words_in(self.case.final_answer or "")) - COMMON:
            return stated - self.task
        prose = np.flatnonzero((self.work + self.output) * (1 - self.code) * (1 - self.error))
        mentions: Counter[str] = Counter()
        for passage in (self.passages[step] for step in prose[-_ENDING:]):
            # A value among few stands out more than one in a long list.
            for values in (passage.numbers, passage.stressed):
                own = values - self.task - {"0"}
                mentions.update(dict.fromkeys(own, _SHARES // (len(own) + 1)))
        most = max(mentions.values(), default=0)
        return frozenset(value for value, times in mentions.items() if times > 0.7 * most)

    def introduces(self, words: frozenset[str]) -> Floats:
        """The share of these words that first appear at each step."""
        return floats([part(words, new) for new in self.new])

    def _same_speaker(self, order: Iterable[int]) -> list[int | None]:
        latest: dict[str, int] = {}
        found: list[int | None] = [None] * self.size
        for number in order:
            found[number] = latest.get(self.steps[number].agent)
            latest[self.steps[number].agent] = number
        return found


def part(words: frozenset[str], among: frozenset[str]) -> float:
    return len(words & among) / (len(words) or 1)
