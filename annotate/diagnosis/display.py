"""A diagnosis, with what the templates of both the page and the file need beside it."""

from collections.abc import Sequence
from dataclasses import dataclass

from annotate.diagnosis.drawing import Drawing, draw
from annotate.logs import reading
from attribution.diagnosis import Diagnosis
from attribution.diagnosis.blame import BlamedStep
from attribution.diagnosis.propagation import ROLES
from attribution.diagnosis.whole import Working
from attribution.findings import Factor
from attribution.logs import Log

_HALF_BAR = 40
_FIRST = 3
_SHORT = 240


@dataclass(frozen=True)
class Bar:
    factor: Factor
    number: str
    x: str
    width: str


@dataclass(frozen=True)
class Card:
    blame: BlamedStep
    role: str
    excerpt: str
    bars: list[Bar]
    open: bool
    explained: bool
    """Whether it is the first with its kind of confidence, and so says what that means."""


@dataclass(frozen=True)
class Shown:
    found: Diagnosis
    prefix: str
    """Of its ids, since a file may hold several logs."""
    facts: list[tuple[str, str, str]]
    """A name, the start of a text, and all of it if that is more."""
    cards: list[Card]
    workings: list[tuple[Working, Drawing | None]]


def shown(log: Log, found: Diagnosis, prefix: str = "") -> Shown:
    texts = {"Task": found.task, "Answer": found.final_answer, "Expected": found.expected_answer}
    firsts = {b.confidence.meaning: b for b in reversed(found.blamed) if b.confidence}.values()
    # Room for what stands below the first step: a graph, a vote or the next one's factors.
    crowded = any(work.poll or work.propagation for work in found.workings)
    unfolded = 1 if crowded or any(blame.factors for blame in found.blamed) else _FIRST
    return Shown(
        found,
        prefix,
        facts=[
            (name, text, "") if len(text) <= _SHORT else (name, f"{text[:_SHORT]}…", text)
            for name, text in texts.items()
            if text
        ],
        cards=[
            _card(log, blame, place < unfolded, blame in firsts)
            for place, blame in enumerate(found.blamed)
        ],
        workings=[
            (work, draw(work.propagation, found.final_answer) if work.propagation else None)
            for work in found.workings
        ],
    )


def _card(log: Log, blame: BlamedStep, is_open: bool, explained: bool) -> Card:
    step = log.steps[blame.step] if blame.speaker and blame.step is not None else None
    quoted = any(each.step == blame.step for each in blame.quotes.found)
    return Card(
        blame,
        role=ROLES[blame.role] if blame.role else "",
        excerpt=reading.excerpt(step) if step and not quoted else "",
        bars=_bars(blame.factors),
        open=is_open,
        explained=explained,
    )


def signed(weight: float) -> str:
    return format(weight, "+.2f" if 0.01 <= abs(weight) < 1000 else "+.1g").replace("-", "−")


def _bars(factors: Sequence[Factor]) -> list[Bar]:
    largest = max((abs(factor.weight) for factor in factors), default=0) or 1
    bars = []
    for factor in factors:
        width = abs(factor.weight) / largest * _HALF_BAR
        x = _HALF_BAR - width * (factor.weight < 0)
        number = signed(factor.weight)
        bars.append(Bar(factor, number, f"{x:.1f}", f"{width:.1f}"))
    return bars
