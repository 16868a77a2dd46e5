"""Reading the log at three levels: an overview, notes on steps, and their own words.

Ours: each window carries the overview on, so that it stays short however long the log is.
"""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from pydantic import BaseModel, FiniteFloat

from attribution.methods.falat.candidates import Candidate, quoted
from attribution.methods.falat.desk import PACKAGE, Desk
from attribution.methods.falat.options import FalatOptions
from attribution.methods.inquiry import Inquiry
from attribution.methods.prompts import Prompt, StepNumber

NOT_SHOWN = "A note on a step that its window did not show, or a second on one step, was left out."
SPLIT = "Some steps were read in smaller windows to fit the model's context."


class _Note(BaseModel):
    step: StepNumber
    note: str
    quote: str
    suspicion: FiniteFloat


class _Digest(BaseModel):
    overview: str
    notes: list[_Note]


class _Suspect(BaseModel):
    step: StepNumber
    suspicion: FiniteFloat


class _Suspects(BaseModel):
    suspects: list[_Suspect]


_Entry = TypeVar("_Entry", _Note, _Suspect)

PROMPT = Prompt.read("digest", _Digest, PACKAGE)
FLAT_PROMPT = Prompt.read("flat", _Suspects, PACKAGE)


def windows(desk: Desk, options: FalatOptions) -> list[Sequence[int]]:
    steps = desk.inquiry.steps
    size = options.window if options.hierarchy else len(steps)
    wanted = [steps[first : first + size] for first in steps[::size]]
    fitted = [part for window in wanted for part in desk.transcript.windows(window)]
    if len(fitted) > len(wanted):
        desk.inquiry.note(SPLIT)
    return fitted


def read(desk: Desk, options: FalatOptions) -> Iterator[dict[int, Candidate]]:
    """The noted steps of each window in turn."""
    read_window = _digest if options.hierarchy else _read_flat
    return (read_window(desk, window) for window in windows(desk, options))


def _digest(desk: Desk, window: Sequence[int]) -> dict[int, Candidate]:
    inquiry, digest = desk.inquiry, desk.ask(PROMPT, window, {})
    if overview := digest.overview.strip():
        desk.background["overview"] = overview
    inquiry.found("overview", tuple(sorted({window[0], window[-1]})), overview)
    noted = {}
    for each in _shown_once(inquiry, digest.notes, window):
        inquiry.found("note", (each.step,), each.note.strip())
        quotations = quoted(inquiry, each.step, each.quote)
        suspicion = inquiry.confidence(each.suspicion) or 0
        noted[each.step] = Candidate(suspicion, each.note.strip(), quotations)
    return noted


def _read_flat(desk: Desk, window: Sequence[int]) -> dict[int, Candidate]:
    inquiry = desk.inquiry
    suspects = _shown_once(inquiry, desk.ask(FLAT_PROMPT, window, {}).suspects, window)
    noted = {each.step: Candidate(inquiry.confidence(each.suspicion) or 0) for each in suspects}
    inquiry.found("reading", tuple(noted), f"Read steps {window[0]} to {window[-1]}.")
    return noted


def _shown_once(inquiry: Inquiry, entries: list[_Entry], window: Sequence[int]) -> list[_Entry]:
    firsts = {each.step: each for each in reversed(entries) if each.step in window}
    if len(firsts) < len(entries):
        inquiry.note(NOT_SHOWN)
    return [firsts[step] for step in sorted(firsts)]
