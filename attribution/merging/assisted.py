"""Merging with a model: ask, check, ask once more, or else keep every text."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import orjson
from pydantic import BaseModel

from attribution.labels import GoldStep, Merge, Point
from attribution.llm import Failure, Model, Reply
from attribution.logs import Step
from attribution.merging.checks import Fault, check
from attribution.merging.context import LEFT_OUT, Context, fit
from attribution.merging.prompt import (
    PROMPT_VERSION,
    Sources,
    points_in,
    question,
    sources_to_merge,
)
from attribution.merging.verbatim import Part, distinct_texts, fold, keep_verbatim, with_merge

TRIES = 2
MOST_ADVICE = 6
CRAMPED_CONTEXT = 1000
"""Tokens of log on a second try, when the server has less room than its budget says."""

Points = Mapping[Part, tuple[Point, ...]]


@dataclass(frozen=True)
class Merged:
    step: GoldStep
    calls: int
    input_tokens: int
    output_tokens: int


@dataclass(frozen=True)
class _Rejection:
    why: str
    advice: tuple[str, ...] = ()
    cramped: bool = False


def fingerprint(step: GoldStep, model_name: str) -> str:
    """Identifies all that decides a merge within one log."""
    texts = sorted((view.annotator, view.reason, view.ideal_action) for view in step.perspectives)
    return hashlib.sha256(orjson.dumps([step.step, texts, model_name, PROMPT_VERSION])).hexdigest()


def merge(step: GoldStep, context: Sequence[Step], model: Model) -> Merged:
    """The context is the steps before the marked one, and then that step. Raises ModelError."""
    sources = sources_to_merge(step)
    if not sources:
        return _merged(keep_verbatim(step), [])
    replies: list[Reply[BaseModel]] = []
    rejection = _Rejection("the texts are too long for the model's context")
    while len(replies) < TRIES and (room := _room(sources, rejection, model)) >= 0:
        shown = fit(context, step.step, room)
        replies.append(model.ask(question(sources, shown, rejection.advice)))
        verdict = _judge(replies[-1].answer, sources, shown)
        if not isinstance(verdict, _Rejection):
            return _merged(_accept(step, verdict, model), replies)
        rejection = verdict
    return _merged(keep_verbatim(step, f"Kept verbatim: {rejection.why}."), replies)


def _room(sources: Mapping[Part, Sources], rejection: _Rejection, model: Model) -> int:
    """The tokens left for the log once the people's texts are in, uncut."""
    without_log = question(sources, Context(notice=LEFT_OUT), rejection.advice)
    room = model.budget.prompt_tokens - without_log.estimate_tokens()
    return min(room // 2, CRAMPED_CONTEXT) if rejection.cramped else room


def _judge(
    answer: BaseModel | Failure, sources: Mapping[Part, Sources], shown: Context
) -> Points | _Rejection:
    if isinstance(answer, Failure):
        if answer in {Failure.TOO_LONG, Failure.TRUNCATED}:
            return _Rejection(answer.describe(), cramped=True)
        return _Rejection(answer.describe(), (f"It could not be used: {answer.describe()}.",))
    points = {part: fold(points_in(answer, part)) for part in sources}
    problems = [found for part in sources for found in check(points[part], sources[part], shown)]
    if problems:
        gravest = min((problem.fault for problem in problems), key=list(Fault).index)
        advice = tuple(dict.fromkeys(problem.advice for problem in problems))
        return _Rejection(f"the model's merge {gravest.value}", advice[:MOST_ADVICE])
    return {
        part: tuple(_credit(point, sources[part]) for point in points[part]) for part in sources
    }


def _credit(point: Point, sources: Sources) -> Point:
    annotators = {name for label in point.sources for name in sources[label].sources}
    return Point(text=point.text, sources=tuple(sorted(annotators)))


def _accept(step: GoldStep, points: Points, model: Model) -> GoldStep:
    return with_merge(
        step,
        Merge(
            method="model",
            model=model.name,
            prompt_version=PROMPT_VERSION,
            reason=points.get("reason") or distinct_texts(step, "reason"),
            ideal_action=points.get("ideal_action") or distinct_texts(step, "ideal_action"),
        ),
    )


def _merged(step: GoldStep, replies: Sequence[Reply[BaseModel]]) -> Merged:
    return Merged(
        step=step,
        calls=len(replies),
        input_tokens=sum(reply.input_tokens for reply in replies),
        output_tokens=sum(reply.output_tokens for reply in replies),
    )
