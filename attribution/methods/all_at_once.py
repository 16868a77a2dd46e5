"""Who&When's first method (arXiv 2505.00212): one call for the one decisive step.

Ours: where the log does not fit, each window puts a step forward, and those are judged together.
"""

from collections.abc import Sequence
from math import ceil

from pydantic import BaseModel, FiniteFloat

from attribution.labels import PredictedStep
from attribution.methods.estimates import Estimate
from attribution.methods.inquiry import Inquiry
from attribution.methods.method import Method
from attribution.methods.prompts import Prompt, StepNumber
from attribution.methods.transcript import Transcript

_REPLY_TOKENS = 120


class _Choice(BaseModel):
    reason: str
    step: StepNumber
    agent: str
    ideal_action: str
    confidence: FiniteFloat


_PROMPT = Prompt.read("all_at_once", _Choice)


class AllAtOnce(Method):
    name = "all-at-once"
    summary = "Shows the whole log, and asks once for the decisive step."
    prompts = (_PROMPT,)

    def diagnose(self, inquiry: Inquiry) -> list[PredictedStep]:
        choice = _choose(inquiry, inquiry.transcript(_PROMPT), inquiry.steps)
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
        transcript = inquiry.transcript(_PROMPT)
        likely = _rounds(transcript, inquiry.steps)
        windows = transcript.windows(inquiry.steps)
        later = _most_later_calls(len(windows), transcript.fewest_in_a_window())
        worst = [*map(transcript.tokens, windows), *[transcript.tokens(inquiry.steps)] * later]
        return Estimate.of(likely, _REPLY_TOKENS).at_most(Estimate.of(worst, _REPLY_TOKENS))


def _choose(inquiry: Inquiry, transcript: Transcript, steps: Sequence[int]) -> _Choice:
    windows = transcript.windows(steps)
    if len(windows) == 1:
        return inquiry.ask(_PROMPT, transcript.show(steps))
    if steps == inquiry.steps:
        inquiry.note(
            f"The log was read in {len(windows):,} windows to fit the model's context, "
            "and the steps that they put forward were judged together."
        )
    choices, candidates = [], []
    for window in windows:
        choice = inquiry.ask(_PROMPT, transcript.show(window))
        inquiry.found("window", (choice.step,), choice.reason)
        choices.append(choice)
        if choice.step in window:
            candidates.append(choice)
        else:
            inquiry.note("A window named a step that it was not shown, which was not put forward.")
    if len(candidates) > 1:
        return _choose(inquiry, transcript, [choice.step for choice in candidates])
    if not candidates:
        inquiry.note("No window put a step forward, so the first window's answer stands.")
    return (candidates or choices)[0]


def _rounds(transcript: Transcript, steps: Sequence[int]) -> list[int]:
    """The size of each prompt, if every window puts its middle step forward."""
    windows = transcript.windows(steps)
    prompts = [transcript.tokens(window) for window in windows]
    if len(windows) == 1:
        return prompts
    return prompts + _rounds(transcript, [window[len(window) // 2] for window in windows])


def _most_later_calls(candidates: int, in_a_window: int) -> int:
    calls = 0
    while candidates > 1:
        candidates = ceil(candidates / in_a_window)
        calls += candidates
    return calls
