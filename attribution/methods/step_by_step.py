"""Who&When's second method (arXiv 2505.00212): one more step each call, until the first yes."""

from pydantic import BaseModel, FiniteFloat

from attribution.labels import PredictedStep
from attribution.methods.estimates import Estimate
from attribution.methods.inquiry import Inquiry
from attribution.methods.method import Method
from attribution.methods.prompts import Prompt
from attribution.methods.transcript import Transcript

_REPLY_TOKENS = 80


class _Verdict(BaseModel):
    reason: str
    decisive: bool
    ideal_action: str
    confidence: FiniteFloat


PROMPT = Prompt.read("step_by_step", _Verdict)


class StepByStep(Method):
    name = "step-by-step"
    summary = "Reveals one more step each call, and stops at the first that is judged decisive."
    prompts = (PROMPT,)

    def diagnose(self, inquiry: Inquiry) -> list[PredictedStep]:
        transcript = inquiry.transcript(PROMPT, unfolding=True)
        for step in inquiry.steps:
            verdict = inquiry.ask(PROMPT, revealed(transcript, step))
            inquiry.found("decisive" if verdict.decisive else "passed", (step,), verdict.reason)
            if verdict.decisive:
                return [
                    PredictedStep(
                        step=step,
                        agent=inquiry.case.steps[step].agent,
                        confidence=inquiry.confidence(verdict.confidence),
                        reason=verdict.reason.strip(),
                        ideal_action=verdict.ideal_action.strip(),
                    )
                ]
        inquiry.note("The model judged every step, and found none decisive.")
        return []

    def estimate(self, inquiry: Inquiry) -> Estimate:
        """Likely to stop halfway, and at worst never."""
        transcript = inquiry.transcript(PROMPT, unfolding=True)
        prompts = [transcript.tokens(range(step + 1)) for step in inquiry.steps]
        likely = Estimate.of(prompts[: (len(prompts) + 1) // 2], _REPLY_TOKENS)
        return likely.at_most(Estimate.of(prompts, _REPLY_TOKENS))


def revealed(transcript: Transcript, step: int) -> str:
    """What the model is shown when it judges this step."""
    return transcript.show(transcript.up_to(step), {"step": step}, focus=step)
