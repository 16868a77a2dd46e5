"""The stages in order."""

from pydantic import Field

from attribution.labels import PredictedStep
from attribution.methods.agentlocate import evaluators, vote
from attribution.methods.agentlocate.judges import JUDGES, Mode, ballot_of
from attribution.methods.estimates import Estimate
from attribution.methods.inquiry import Inquiry
from attribution.methods.method import Method
from attribution.methods.settings import Options


class LocateOptions(Options):
    judge: Mode = Field(
        "all-at-once",
        title="Judge",
        description="Whether the judge reads the whole log, or one more step each call.",
    )
    evaluators: bool = Field(
        True,
        title="Evaluators",
        description="Three evaluators check the judge and vote. Without them, the judge is alone.",
    )


class AgentLocate(Method):
    name = "agentlocate"
    summary = "A judge proposes a step, and three independent evaluators vote by confidence."
    prompts = (
        *(prompt for judge in JUDGES.values() for prompt in judge.prompts),
        *evaluators.PROMPTS.values(),
    )
    options = LocateOptions

    def diagnose(self, inquiry: Inquiry) -> list[PredictedStep]:
        chosen = LocateOptions.model_validate(inquiry.settings.options)
        hypothesis = next(iter(JUDGES[chosen.judge].diagnose(inquiry.with_own_model())), None)
        inquiry.ballots.append(ballot_of(hypothesis))
        if not chosen.evaluators:
            return vote.unverified(hypothesis, "The judge alone: no evaluator was asked.")
        if not inquiry.has_model:
            inquiry.note("No model was given to play the evaluators, so the judge was alone.")
            return vote.unverified(hypothesis, "The judge alone: no evaluator was asked.")
        return vote.ranked(inquiry.case, hypothesis, evaluators.evaluate(inquiry, hypothesis))

    def estimate(self, inquiry: Inquiry) -> Estimate:
        chosen = LocateOptions.model_validate(inquiry.settings.options)
        judging = JUDGES[chosen.judge].estimate(inquiry.with_own_model())
        if chosen.evaluators and inquiry.has_model:
            return judging + evaluators.cost_of_evaluating(inquiry)
        return judging
