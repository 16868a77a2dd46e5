"""Doubting the chosen step: it and each step near it get a role, and they are ranked again."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel, FiniteFloat

from attribution.findings import Quotation, Role
from attribution.methods.falat.candidates import Candidates, notes_on, quoted
from attribution.methods.falat.desk import PACKAGE, Desk
from attribution.methods.falat.trials import Trial
from attribution.methods.prompts import Prompt

WITHIN = 2


class _Reply(BaseModel):
    reason: str
    quote: str
    role: Literal["ROOT_CAUSE", "PROPAGATION", "SYMPTOM", "CONTRIBUTING", "NONE"]
    """Ours: without NONE, a sound step would be blamed for standing near a faulty one."""
    ideal_action: str
    confidence: FiniteFloat


PROMPT = Prompt.read("challenge", _Reply, PACKAGE)


@dataclass(frozen=True)
class Ruling:
    role: Role | None
    reason: str = ""
    ideal_action: str = ""
    confidence: float | None = None
    quotations: tuple[Quotation, ...] = ()

    def describe(self) -> str:
        return f"The challenge gave it {f'the role {self.role}' if self.role else 'no role'}."


def near(choice: int, steps: range) -> range:
    return steps[max(choice - WITHIN, 0) : choice + WITHIN + 1]


def challenge(
    desk: Desk, choice: int, trial: Trial, candidates: Candidates
) -> Iterator[tuple[int, Ruling]]:
    """One call a step, so that each is sure of a role and is shown at length once."""
    inquiry, rivals = desk.inquiry, near(choice, desk.inquiry.steps)
    chosen = {f"why step {choice} was chosen": f"{trial.describe()} {trial.reason}".strip()}
    for step in rivals:
        nearest = [other for _, other in sorted((abs(other - step), other) for other in rivals)]
        shown = desk.transcript.around(step, [choice, *nearest])
        reply = desk.ask(PROMPT, shown, chosen | notes_on(candidates, nearest), step=step)
        ruling = Ruling(
            None if reply.role == "NONE" else reply.role,
            reply.reason.strip(),
            reply.ideal_action.strip(),
            inquiry.confidence(reply.confidence),
            quoted(inquiry, step, reply.quote),
        )
        inquiry.found("challenge", (step,), f"{ruling.describe()} {ruling.reason}".strip())
        yield step, ruling


def upheld(choice: int, rulings: Mapping[int, Ruling], trials: Mapping[int, Trial]) -> list[int]:
    """The root causes that pass both tests: the surest, then the choice, then the earliest."""
    passing = (
        step
        for step, ruling in rulings.items()
        if ruling.role == "ROOT_CAUSE" and trials[step].passed
    )
    return sorted(
        passing, key=lambda step: (-(rulings[step].confidence or 0), step != choice, step)
    )
