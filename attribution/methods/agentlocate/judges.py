"""Stage 1: the judge, which is one of Who&When's methods, proposes an agent and a step."""

from typing import Literal

from attribution.findings import Ballot
from attribution.labels import PredictedStep
from attribution.methods.all_at_once import AllAtOnce
from attribution.methods.method import Method
from attribution.methods.step_by_step import StepByStep

Mode = Literal["all-at-once", "step-by-step"]

JUDGES: dict[Mode, Method] = {"all-at-once": AllAtOnce(), "step-by-step": StepByStep()}


def ballot_of(hypothesis: PredictedStep | None) -> Ballot:
    said = hypothesis or PredictedStep(step=None, reason="No step was judged decisive.")
    return Ballot(
        voter="judge",
        step=said.step,
        agent=said.agent,
        confidence=said.confidence,
        reason=said.reason,
        uncounted="The judge's hypothesis is not a vote.",
    )
