"""Merging with a model: ask, check, ask once more, or else keep every text."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import orjson
from pydantic import BaseModel

from attribution.labels import GoldStep, Merge, Point
from attribution.llm import Failure, Model, Reply
from attribution.logs import Step
from attribution.merging.checks import check
from attribution.merging.context import LEFT_OUT, Context, fit
from attribution.merging.prompt import (
    PROMPT_VERSION,
    Sources,
    points_in,
    question,
    sources_to_merge,
)
from attribution.merging.verbatim import (
    PARTS,
    Part,
    distinct_texts,
    fold,
    keep_verbatim,
    with_merge,
)

TRIES = 2
MOST_ADVICE = 6
CRAMPED_CONTEXT = 1000
"""Tokens of log on a second try, when the server has less room than its budget says."""

DO_NOT_FIT = "the texts are too long for the model's context"


@dataclass(frozen=True)
class Merged:
    step: GoldStep
    calls: int
    input_tokens: int
    output_tokens: int


def fingerprint(step: GoldStep, model_name: str) -> str:
    """Identifies all that decides a merge within one log."""
    texts = sorted((view.annotator, view.reason, view.ideal_action) for view in step.perspectives)
    return hashlib.sha256(orjson.dumps([step.step, texts, model_name, PROMPT_VERSION])).hexdigest()


def merge(step: GoldStep, context: Sequence[Step], model: Model) -> Merged:
    """The context is the steps before the marked one, and then that step. Raises ModelError."""
    # The order of perspectives is not in the fingerprint, so it must not reach the model.
    by_name = tuple(sorted(step.perspectives, key=lambda view: view.annotator))
    replies: list[Reply[BaseModel]] = []
    result = _try_merging(
        step.model_copy(update={"perspectives": by_name}), context, model, replies
    )
    return Merged(
        step=with_merge(step, result),
        calls=len(replies),
        input_tokens=sum(reply.input_tokens for reply in replies),
        output_tokens=sum(reply.output_tokens for reply in replies),
    )


def _try_merging(
    step: GoldStep, steps: Sequence[Step], model: Model, replies: list[Reply[BaseModel]]
) -> Merge:
    sources = sources_to_merge(step)
    if not sources:
        return keep_verbatim(step).merge
    why, advice, cramped = [DO_NOT_FIT], list[str](), False
    for _ in range(TRIES):
        bare = question(sources, Context(notice=LEFT_OUT), advice)
        room = model.budget.prompt_tokens - bare.estimate_tokens()
        if room < 0:
            break
        context = fit(steps, step.step, min(room // 2, CRAMPED_CONTEXT) if cramped else room)
        replies.append(model.ask(question(sources, context, advice)))
        answer = replies[-1].answer
        if isinstance(answer, Failure):
            why = [answer.describe()]
            cramped = answer in {Failure.TOO_LONG, Failure.TRUNCATED}
            advice = [] if cramped else [f"It could not be used: {answer.describe()}."]
            continue
        points = {part: fold(points_in(answer, part)) for part in sources}
        problems = [
            problem for part in sources for problem in check(points[part], sources[part], context)
        ]
        if not problems:
            return _accepted(step, points, sources, model)
        why = list(dict.fromkeys(problem.fault.value for problem in problems))
        advice = [problem.advice for problem in problems[:MOST_ADVICE]]
    return keep_verbatim(step, f"Kept verbatim: {'; '.join(why)}.").merge


def _accepted(
    step: GoldStep,
    points: Mapping[Part, Sequence[Point]],
    sources: Mapping[Part, Sources],
    model: Model,
) -> Merge:
    parts = {part: distinct_texts(step, part) for part in PARTS}
    for part, texts in sources.items():
        parts[part] = tuple(_credited(point, texts) for point in points[part])
    return Merge(
        method="model",
        model=model.name,
        prompt_version=PROMPT_VERSION,
        reason=parts["reason"],
        ideal_action=parts["ideal_action"],
    )


def _credited(point: Point, sources: Sources) -> Point:
    annotators = {name for label in point.sources for name in sources[label].sources}
    return Point(text=point.text, sources=tuple(sorted(annotators)))
