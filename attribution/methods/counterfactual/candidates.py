"""The first stage: which steps are worth repairing."""

from pydantic import BaseModel, FiniteFloat

from attribution.methods.inquiry import Inquiry
from attribution.methods.prompts import Prompt, StepNumber


class Suspect(BaseModel):
    step: StepNumber
    quote: str
    reason: str
    confidence: FiniteFloat


class _Suspects(BaseModel):
    suspects: list[Suspect]


PROMPT = Prompt.read("candidates", _Suspects, "attribution.methods.counterfactual")


def candidates(inquiry: Inquiry, most: int) -> list[Suspect]:
    """The most suspected steps of all the windows, in the log's order."""
    transcript = inquiry.transcript(PROMPT)
    windows = transcript.windows(inquiry.steps)
    if len(windows) > 1:
        inquiry.note(
            f"Candidates were sought in {len(windows):,} windows to fit the model's context."
        )
    named: dict[int, Suspect] = {}
    for window in windows:
        for suspect in inquiry.ask(PROMPT, transcript.show(window, {"most": most})).suspects:
            if suspect.step in window:
                named.setdefault(suspect.step, suspect)
            else:
                inquiry.note("The model named a step that it was not shown, which was not tried.")
    if len(named) > most:
        inquiry.note(f"Of {len(named):,} suspected steps, only the likeliest {most} went on.")
    kept = sorted(named.values(), key=lambda suspect: -suspect.confidence)[:most]
    return sorted(kept, key=lambda suspect: suspect.step)
