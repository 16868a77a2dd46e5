"""MP-Bench's method (arXiv 2603.25001): each sample lists every failure-inducing step."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Annotated, Any

from pydantic import BaseModel, FiniteFloat, WithJsonSchema, create_model

from attribution.labels import PredictedStep
from attribution.methods.estimates import Estimate
from attribution.methods.inquiry import Inquiry
from attribution.methods.method import Method
from attribution.methods.prompts import Prompt, StepNumber
from attribution.methods.settings import MP_BENCH_CATEGORIES

_REPLY_TOKENS = 400


class _Fault(BaseModel):
    step: StepNumber
    agent: str
    reason: str
    category: str
    ideal_action: str
    confidence: FiniteFloat


class _Faults(BaseModel):
    failures: Sequence[_Fault]


_PROMPT = Prompt.read("sampling", _Faults)


class Sampling(Method):
    name = "sampling"
    summary = "Asks several times for every failure-inducing step, and ranks them by consensus."
    prompts = (_PROMPT,)
    default_samples = 3

    def diagnose(self, inquiry: Inquiry) -> list[PredictedStep]:
        prompt = _prompt(_categories(inquiry))
        transcript = inquiry.transcript(prompt)
        windows = transcript.windows(inquiry.steps)
        if len(windows) == 1:
            faults = list(inquiry.ask(prompt, transcript.show(inquiry.steps)).failures)
            return _each_step_once([_predicted(fault, inquiry) for fault in faults])
        inquiry.note(
            f"The log was read in {len(windows):,} windows to fit the model's context, "
            "and their steps are ranked by confidence."
        )
        steps = []
        for window in windows:
            faults = list(inquiry.ask(prompt, transcript.show(window)).failures)
            named = tuple(fault.step for fault in faults)
            inquiry.found("window", named, f"Read steps {window[0]} to {window[-1]}.")
            steps += [_predicted(fault, inquiry) for fault in faults]
        return _each_step_once(sorted(steps, key=lambda entry: -(entry.confidence or 0)))

    def estimate(self, inquiry: Inquiry) -> Estimate:
        transcript = inquiry.transcript(_prompt(_categories(inquiry)))
        prompts = [transcript.tokens(window) for window in transcript.windows(inquiry.steps)]
        return Estimate.of(prompts, _REPLY_TOKENS)


def _categories(inquiry: Inquiry) -> tuple[str, ...]:
    return tuple(dict.fromkeys(inquiry.settings.categories)) or MP_BENCH_CATEGORIES


@lru_cache(maxsize=32)
def _prompt(categories: tuple[str, ...]) -> Prompt[_Faults]:
    # Only the schema lists them, so a server that ignores it loses a category and not the step.
    category = Annotated[str, WithJsonSchema({"type": "string", "enum": list(categories)})]
    fault: Any = create_model("Fault", __base__=_Fault, category=category)
    return replace(_PROMPT, shape=create_model("Faults", __base__=_Faults, failures=list[fault]))


def _predicted(fault: _Fault, inquiry: Inquiry) -> PredictedStep:
    offered = {name.casefold(): name for name in _categories(inquiry)}
    category = offered.get(fault.category.strip().casefold(), "")
    if fault.category and not category:
        inquiry.note("A category that was not offered was left out.")
    return PredictedStep(
        step=fault.step,
        agent=fault.agent.strip() or None,
        confidence=inquiry.confidence(fault.confidence),
        category=category,
        reason=fault.reason.strip(),
        ideal_action=fault.ideal_action.strip(),
    )


def _each_step_once(steps: Sequence[PredictedStep]) -> list[PredictedStep]:
    firsts: dict[int | None, PredictedStep] = {}
    for entry in steps:
        firsts.setdefault(entry.step, entry)
    return list(firsts.values())
