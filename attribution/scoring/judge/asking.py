"""Putting one case to the judge."""

import hashlib
from dataclasses import replace
from functools import cache
from importlib.resources import files
from typing import Annotated, Any

from pydantic import BaseModel, Field, WithJsonSchema, create_model

from attribution.labels import Usage
from attribution.llm import Budget, Failure, Model, Question, fence
from attribution.merging.context import GAP, fit_from
from attribution.scoring.judge.cases import Aspect, Case
from attribution.values import Value

INSTRUCTIONS = files("attribution.scoring.judge").joinpath("prompt.txt").read_text(encoding="utf-8")

REVISION = 1
"""Raise it when the layout of the question changes, so that stored verdicts go out of date."""

PROMPT_VERSION = f"{REVISION}-{hashlib.sha256(INSTRUCTIONS.encode()).hexdigest()[:8]}"

# Providers refuse bounds but enforce a list. Strict, or `true` would be read as a score of 1.
_Score = Annotated[
    int,
    Field(ge=1, le=10, strict=True),
    WithJsonSchema({"type": "integer", "enum": list(range(1, 11))}),
]


class Verdict(Value):
    """With a failure it has no score. Otherwise it has one for each aspect that applies."""

    scores: dict[Aspect, int] = {}
    rationale: str = ""
    failure: Failure | None = None
    shortened: bool = False
    """The judge saw the task or the steps with parts left out."""
    usage: Usage = Usage()

    @property
    def why_missing(self) -> str:
        if isinstance(self.failure, Failure):
            return self.failure.describe()
        return "the model’s server gave no reply" if self.failure else ""


def judge(case: Case, model: Model) -> Verdict:
    """One call at most. Raises ModelError if no reply comes."""
    if not case.aspects:
        return Verdict()
    asked, shortened = _fitted(case, model.budget)
    if asked is None:
        return Verdict(failure=Failure.TOO_LONG)
    reply = model.ask(asked)
    usage = Usage(
        calls=1, input_tokens=max(reply.input_tokens, 0), output_tokens=max(reply.output_tokens, 0)
    )
    if isinstance(reply.answer, Failure):
        return Verdict(failure=reply.answer, shortened=shortened, usage=usage)
    scores: dict[Any, Any] = reply.answer.model_dump()
    rationale = scores.pop("rationale").strip()
    return Verdict(scores=scores, rationale=rationale, shortened=shortened, usage=usage)


def question(case: Case, budget: Budget) -> Question[BaseModel] | None:
    """None if there is nothing to ask, or no room to ask it in."""
    return _fitted(case, budget)[0] if case.aspects else None


def _fitted(case: Case, budget: Budget) -> tuple[Question[BaseModel] | None, bool]:
    """The explanations are never shortened, and are never judged without the log."""
    task, half = case.task, budget.prompt_tokens // 4
    if len(task) > 2 * half:
        task = task[:half] + GAP + task[-half:]
    before = f"{fence('task', task)}\n\n{fence('step', case.step)}\n\n"
    after = "".join(
        f"\n\n{fence(side, texts.model_dump(include=set[str](case.aspects)))}"
        for side, texts in (("people", case.people), ("candidate", case.predicted))
    )
    bare = Question(INSTRUCTIONS, before + after, _shape(case.aspects))
    room = budget.prompt_tokens - bare.estimate_tokens()
    context = fit_from(case.first_step, case.steps, case.step, room)
    if not context.excerpts:
        return None, False
    shortened = bool(context.notice) or task != case.task
    return replace(bare, material=before + context.render() + after), shortened


@cache
def _shape(aspects: tuple[Aspect, ...]) -> type[BaseModel]:
    scores: dict[str, Any] = dict.fromkeys(aspects, _Score)
    return create_model("Verdict", rationale=str, **scores)
