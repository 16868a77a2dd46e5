"""How later candidates, and the answer, depend on a step.

Ours: one call a step, about a few later candidates, so calls grow with the candidates and not
with their pairs. The answer is always asked about, so no step is pruned for want of asking.
"""

from collections.abc import Iterable
from typing import Literal

from pydantic import BaseModel

from attribution.findings import Edge
from attribution.methods.falat.candidates import Candidates, notes_on
from attribution.methods.falat.desk import PACKAGE, Desk
from attribution.methods.falat.pruning import usable
from attribution.methods.prompts import Prompt, StepNumber

REACH = 6

OUT_OF_REACH = f"Each candidate was compared with the next {REACH} and the answer, not with all."
UNUSABLE = "A dependency that ran backwards, looped or named a step not asked about was left out."

_Kind = Literal["follow_up", "error_shift", "correction", "redundancy", "no_influence", "dead_end"]


class _Link(BaseModel):
    step: StepNumber
    reason: str
    kind: _Kind


class _Typed(BaseModel):
    answer_reason: str
    answer_kind: _Kind
    links: list[_Link]


class _Untyped(BaseModel):
    reason: str
    answer_depends: bool
    dependent_steps: list[StepNumber]


PROMPT = Prompt.read("dependencies", _Typed, PACKAGE)
UNTYPED_PROMPT = Prompt.read("untyped", _Untyped, PACKAGE)


def edges_from(
    desk: Desk, step: int, others: Iterable[int], candidates: Candidates, *, typing: bool
) -> list[Edge]:
    inquiry = desk.inquiry
    after = sorted(other for other in others if other > step)
    if len(after) > REACH:
        inquiry.note(OUT_OF_REACH)
    shown = desk.transcript.around(step, [*after[:1], inquiry.steps[-1], *after[1:REACH]])
    later = [other for other in after[:REACH] if other in shown]
    notes = notes_on(candidates, [step, *later])
    if typing:
        said = _typed(step, desk.ask(PROMPT, shown, notes, step=step, later=later))
    else:
        said = _untyped(step, desk.ask(UNTYPED_PROMPT, shown, notes, step=step, later=later))
    if any(edge.later not in (*later, None) for edge in said):
        inquiry.note(UNUSABLE)
    edges = usable(said, {step, *later})
    told = " ".join(f"{_name(edge.later)}: {edge.kind}." for edge in edges)
    inquiry.found("dependencies", (step,), told or "Nothing depends on it.")
    return edges


def _typed(step: int, reply: _Typed) -> list[Edge]:
    answer = Edge(earlier=step, later=None, kind=reply.answer_kind, text=reply.answer_reason)
    links = (
        Edge(earlier=step, later=link.step, kind=link.kind, text=link.reason)
        for link in reply.links
    )
    return [*links, answer]


def _untyped(step: int, reply: _Untyped) -> list[Edge]:
    ends = [*reply.dependent_steps, *([None] if reply.answer_depends else [])]
    return [Edge(earlier=step, later=end, kind="untyped", text=reply.reason) for end in ends]


def _name(step: int | None) -> str:
    return "The answer" if step is None else f"Step {step}"
