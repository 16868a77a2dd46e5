"""Who&When's third method (arXiv 2505.00212): halve the range until one step is left.

Ours: a last call explains that step, since a choice of halves gives no reason or ideal action.
"""

from typing import Annotated, Literal

from pydantic import BaseModel, FiniteFloat, StringConstraints

from attribution.labels import PredictedStep
from attribution.methods.estimates import Estimate
from attribution.methods.inquiry import Inquiry
from attribution.methods.method import Method
from attribution.methods.prompts import Prompt
from attribution.methods.transcript import Transcript

_REPLY_TOKENS = 80

_Words = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class _Half(BaseModel):
    reason: str
    half: Literal["earlier", "later"]


class _Explanation(BaseModel):
    reason: _Words
    ideal_action: _Words
    confidence: FiniteFloat


_HALVING = Prompt.read("binary_search", _Half)
_ENDING = Prompt.read("binary_search_ending", _Explanation)


class BinarySearch(Method):
    name = "binary-search"
    summary = "Asks which half holds the decisive step until one step is left, then why."
    prompts = (_HALVING, _ENDING)

    def diagnose(self, inquiry: Inquiry) -> list[PredictedStep]:
        transcript = inquiry.transcript(*self.prompts)
        steps = inquiry.steps
        if len(steps) == 1:
            inquiry.note("The log has one step, so the model explained it and chose nothing.")
        while len(steps) > 1:
            halves = _halves(steps)
            question = {name: {"from": half[0], "to": half[-1]} for name, half in halves.items()}
            answer = inquiry.ask(_HALVING, transcript.show(transcript.spread(steps), question))
            steps = halves[answer.half]
            kept = f"Kept the {answer.half} half, steps {steps[0]} to {steps[-1]}."
            inquiry.found("halving", (steps[0], steps[-1]), f"{kept} {answer.reason}".strip())
        [step] = steps
        material = transcript.show(transcript.up_to(step), {"step": step}, focus=step)
        explanation = inquiry.ask(_ENDING, material)
        return [
            PredictedStep(
                step=step,
                agent=inquiry.case.steps[step].agent,
                confidence=inquiry.confidence(explanation.confidence),
                reason=explanation.reason,
                ideal_action=explanation.ideal_action,
            )
        ]

    def estimate(self, inquiry: Inquiry) -> Estimate:
        """The mean and the worst over the steps at which the search could end."""
        transcript = inquiry.transcript(*self.prompts)
        calls, tokens = zip(*_endings(transcript, inquiry.steps, 0, 0), strict=True)
        likely_calls = round(sum(calls) / len(calls))
        return Estimate(
            calls=likely_calls,
            most_calls=max(calls),
            input_tokens=sum(tokens) // len(tokens),
            most_input_tokens=max(tokens),
            output_tokens=likely_calls * _REPLY_TOKENS,
        )


def _halves(steps: range) -> dict[str, range]:
    middle = (len(steps) + 1) // 2
    return {"earlier": steps[:middle], "later": steps[middle:]}


def _endings(transcript: Transcript, steps: range, calls: int, used: int) -> list[tuple[int, int]]:
    """For each step, the calls and input tokens of the search that ends there."""
    if len(steps) == 1:
        return [(calls + 1, used + transcript.tokens(range(steps.stop)))]
    used += transcript.tokens(steps)
    halves = _halves(steps).values()
    return [ending for half in halves for ending in _endings(transcript, half, calls + 1, used)]
