"""Where words and values come from, and where they go."""

import numpy as np

from attribution.intervals import Floats
from attribution.methods.ranker.features.feature import count, flag, share
from attribution.methods.ranker.features.run import Run, part
from attribution.methods.ranker.features.series import (
    after,
    before,
    first,
    floats,
    of_largest,
    of_next,
    standing,
)


def _answer(run: Run) -> Floats:
    return run.introduces(run.answer)


def _taken_up(run: Run, words: list[frozenset[str]]) -> Floats:
    return floats([sum(run.uses[word] > 1 for word in new) for new in words])


def _claims(run: Run) -> Floats:
    """New numbers in an agent's own prose, which a later step repeats."""
    return _taken_up(run, run.new_numbers) * run.work * (1 - run.code)


def _relevance(run: Run) -> Floats:
    return run.each(lambda passage: part(run.task, passage.words))


def _opens_like(run: Run, steps: list[int | None]) -> Floats:
    return floats(
        [
            0 if step is None else part(passage.opening, run.passages[step].opening)
            for step, passage in zip(steps, run.passages, strict=True)
        ]
    )


def _asked_again(run: Run) -> Floats:
    again = np.zeros(run.size)
    for step, later in enumerate(run.own_next):
        if later and (one := run.request[step]) is not None and (other := run.request[later]):
            again[step] = part(run.passages[other].words, run.passages[one].words)
    return again


def _still_to_come(run: Run) -> Floats:
    taken_up = _taken_up(run, run.new)
    return after(taken_up) / float(taken_up.sum() or 1)


FEATURES = (
    share("answer's source", "{} of the answer's values first appear in it", _answer),
    share(
        "answer's source next",
        "{} of the answer's values first appear in the next step",
        lambda run: of_next(_answer(run)),
    ),
    share(
        "answer known",
        "{} of the answer's values appear before it",
        lambda run: before(_answer(run)),
    ),
    share(
        "answer held",
        "it has {} of the answer's values",
        lambda run: run.each(lambda passage: part(run.answer, passage.words)),
    ),
    flag(
        "answer first stated",
        "it is the first piece of work with most of the answer's values",
        "it is not the first piece of work with most of the answer's values",
        lambda run: first(run.work * run.each(lambda each: part(run.answer, each.words) > 0.5)),
    ),
    share(
        "closing's source",
        "{} of the closing step's words first appear in it",
        lambda run: run.introduces(run.closing.words - run.task),
    ),
    share("novelty", "{} of its words are new", lambda run: run.novelty),
    share(
        "novelty in log", "it is more novel than {} of the steps", lambda run: standing(run.novelty)
    ),
    share("novelty next", "{} of the next step's words are new", lambda run: of_next(run.novelty)),
    count(
        "new numbers",
        "it brings in {} number{s}",
        lambda run: [len(new) for new in run.new_numbers],
    ),
    count("claims", "its prose brings in {} number{s} that later steps repeat", _claims),
    flag(
        "first claim",
        "it is the first prose to bring in a number that a later step repeats",
        "it is not the first prose to bring in a number that a later step repeats",
        lambda run: first(_claims(run)),
    ),
    count(
        "influence",
        "later steps take up {} word{s} that it brought in",
        lambda run: _taken_up(run, run.new),
    ),
    share(
        "influence in log",
        "it has {} of the influence on later wording of the most influential step",
        lambda run: of_largest(_taken_up(run, run.new)),
    ),
    share(
        "repeats itself",
        "{} of its words are in its speaker's previous turn",
        lambda run: run.likeness(run.own_previous),
    ),
    share(
        "is repeated",
        "{} of its words recur in its speaker's next turn",
        lambda run: run.likeness(run.own_next),
    ),
    share(
        "echoes",
        "{} of its words are in the step before",
        lambda run: run.likeness([None, *range(run.size - 1)]),
    ),
    share(
        "is echoed",
        "{} of its words recur in the next step",
        lambda run: run.likeness([*range(1, run.size), None]),
    ),
    share("relevance", "it has {} of the task's words", _relevance),
    share(
        "relevance before",
        "its speaker's previous turn has {} of the task's words",
        lambda run: run.at(run.own_previous, _relevance(run)),
    ),
    share(
        "compliance",
        "it has {} of the words of a request to its speaker",
        lambda run: [
            0 if step is None else part(run.passages[step].words, passage.words)
            for step, passage in zip(run.request, run.passages, strict=True)
        ],
    ),
    share(
        "opens as before",
        "{} of its first words also open its speaker's previous turn",
        lambda run: _opens_like(run, run.own_previous),
    ),
    share(
        "opens as later",
        "{} of its first words also open its speaker's next turn",
        lambda run: _opens_like(run, run.own_next),
    ),
    share(
        "asked again",
        "the next request to its speaker repeats {} of the one that it answers",
        _asked_again,
    ),
    share("still to come", "{} of the log's recurring words first appear after it", _still_to_come),
    share(
        "own novelty next",
        "{} of the words of its speaker's next turn are new",
        lambda run: run.at(run.own_next, run.novelty),
    ),
)
