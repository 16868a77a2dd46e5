"""The best few candidates, and the two tests that a root cause must pass."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel, FiniteFloat

from attribution.findings import Edge
from attribution.methods.falat.candidates import Candidates, notes_on
from attribution.methods.falat.desk import PACKAGE, Desk
from attribution.methods.falat.pruning import PASSING, downstream
from attribution.methods.prompts import Prompt

_EACH_WAY = 2
MOST_SHOWN = 3 + 2 * _EACH_WAY
"""The step, the one before it, the last, and some that it depends on or that depend on it."""

_Origin = Literal["introduced", "inherited", "sound"]
_ORIGINS = {
    "introduced": "It brought the fault in",
    "inherited": "It inherited the fault",
    "sound": "It has no fault",
}


class _Reply(BaseModel):
    reason: str
    origin: _Origin
    ideal_action: str
    repair_recovers: bool
    confidence: FiniteFloat


PROMPT = Prompt.read("trials", _Reply, PACKAGE)


@dataclass(frozen=True)
class Trial:
    origin: _Origin
    recovers: bool
    reason: str = ""
    ideal_action: str = ""
    confidence: float | None = None

    @property
    def passed(self) -> bool:
        return self.origin == "introduced" and self.recovers

    def describe(self) -> str:
        would = "would" if self.recovers else "would not"
        return f"{_ORIGINS[self.origin]}, and repairing it alone {would} recover the answer."


def best(kept: Sequence[int], candidates: Candidates, edges: Sequence[Edge], k: int) -> list[int]:
    """Ours: where a fault starts comes before suspicion, which favours the loudest symptom."""
    fed = {later for step in kept for later in downstream(step, edges)}
    return sorted(kept, key=lambda step: (step in fed, -candidates[step].suspicion, step))[:k]


def put_to_test(desk: Desk, step: int, candidates: Candidates, edges: Sequence[Edge]) -> Trial:
    inquiry, passing = desk.inquiry, [edge for edge in edges if edge.kind in PASSING]
    sources = [edge.earlier for edge in passing if edge.later == step][:_EACH_WAY]
    users = [edge.later for edge in passing if edge.earlier == step and edge.later is not None]
    related = [*sources, max(step - 1, 0), inquiry.steps[-1], *users[:_EACH_WAY]]
    shown = desk.transcript.around(step, related)
    links = "; ".join(
        f"{edge.earlier} to {'the answer' if edge.later is None else edge.later}: {edge.kind}"
        for edge in edges
        if step in (edge.earlier, edge.later)
    )
    findings = notes_on(candidates, [step]) | {"dependencies": links} | notes_on(candidates, shown)
    reply = desk.ask(PROMPT, shown, findings, step=step)
    trial = Trial(
        reply.origin,
        reply.repair_recovers,
        reply.reason.strip(),
        reply.ideal_action.strip(),
        inquiry.confidence(reply.confidence),
    )
    inquiry.found("test", (step,), f"{trial.describe()} {trial.reason}".strip())
    return trial


def ranked(trials: Mapping[int, Trial]) -> list[int]:
    """The earliest that passes both comes first. Ours: failing that, the nearest to passing."""

    def place(step: int) -> tuple[int, bool, int]:
        return list(_ORIGINS).index(trials[step].origin), not trials[step].recovers, step

    return sorted(trials, key=place)
