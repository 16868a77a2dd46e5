"""The steps that a reading put forward."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from attribution.findings import Quotation
from attribution.methods.inquiry import Inquiry
from attribution.methods.quoting import quotation

NONE_NOTED = "No step was noted, so evenly spaced steps were taken as the candidates."


@dataclass(frozen=True)
class Candidate:
    suspicion: float = 0
    note: str = ""
    quotations: tuple[Quotation, ...] = ()


Candidates = Mapping[int, Candidate]
"""By step, in the log's order."""


def limited(inquiry: Inquiry, noted: Candidates, most: int) -> Candidates:
    """The most suspect, so that what follows costs the same however long the log is."""
    ranked = sorted(noted, key=lambda step: (-noted[step].suspicion, step))
    if left_out := tuple(sorted(ranked[most:])):
        inquiry.note(
            f"Of {len(noted):,} noted steps, only the {most:,} most suspect became candidates."
        )
        inquiry.found("candidates", left_out, "Noted, but left out as the least suspect.")
    return {step: noted[step] for step in sorted(ranked[:most])}


def stand_ins(inquiry: Inquiry, most: int) -> Candidates:
    """The run did fail, so a reading that notes nothing is not taken at its word."""
    inquiry.note(NONE_NOTED)
    return dict.fromkeys(spaced(inquiry.steps, most), Candidate())


def quoted(inquiry: Inquiry, step: int, quote: str) -> tuple[Quotation, ...]:
    if not quote.strip():
        return ()
    checked = quotation(inquiry.case, step, quote)
    verdict = "Found in the step" if checked.found else "Not found in the step"
    inquiry.found("quotation", (step,), f"{verdict}: {checked.text}")
    return (checked,)


def spaced(steps: range, most: int) -> list[int]:
    count = min(most, len(steps))
    return [steps[place * (len(steps) - 1) // max(count - 1, 1)] for place in range(count)]


def notes_on(candidates: Candidates, steps: Iterable[int]) -> dict[str, str]:
    """For a later prompt. Words that are not in the log are never passed on as its words."""
    notes = {}
    for step in steps:
        if candidate := candidates.get(step):
            notes[f"note on {step}"] = candidate.note
            notes[f"quote from {step}"] = " ".join(
                each.text for each in candidate.quotations if each.found
            )
    return notes
