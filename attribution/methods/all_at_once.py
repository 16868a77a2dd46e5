"""Who&When's first method (arXiv 2505.00212): one call for the one decisive step.

Ours: where the log does not fit, each window puts a step forward, and those are judged together.
"""

from pydantic import BaseModel, FiniteFloat

from attribution.labels import PredictedStep
from attribution.methods.estimates import Estimate
from attribution.methods.inquiry import Inquiry
from attribution.methods.method import Method
from attribution.methods.prompts import Prompt, StepNumber
from attribution.methods.tournament import choose, cost_of_choosing

_REPLY_TOKENS = 120


class _Choice(BaseModel):
    reason: str
    step: StepNumber
    agent: str
    ideal_action: str
    confidence: FiniteFloat


PROMPT = Prompt.read("all_at_once", _Choice)


class AllAtOnce(Method):
    name = "all-at-once"
    summary = "Shows the whole log, and asks once for the decisive step."
    prompts = (PROMPT,)

    def diagnose(self, inquiry: Inquiry) -> list[PredictedStep]:
        choice = choose(inquiry, inquiry.transcript(PROMPT), lambda log: inquiry.ask(PROMPT, log))
        return [
            PredictedStep(
                step=choice.step,
                agent=choice.agent.strip() or None,
                confidence=inquiry.confidence(choice.confidence),
                reason=choice.reason.strip(),
                ideal_action=choice.ideal_action.strip(),
            )
        ]

    def estimate(self, inquiry: Inquiry) -> Estimate:
        return cost_of_choosing(inquiry, inquiry.transcript(PROMPT), _REPLY_TOKENS)
