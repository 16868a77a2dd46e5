"""One sample's ballots, and their sums."""

import math

from pydantic import Field

from attribution.diagnosis.quotations import Quotes, Source
from attribution.findings import Ballot
from attribution.labels import Prediction
from attribution.methods.agentlocate.vote import known_agent
from attribution.values import Value


class CastBallot(Value):
    voter: str
    step: int | None
    in_log: bool
    agent: str | None
    confidence: float | None
    reason: str
    quotes: Quotes
    uncounted: str = Field(description="Why it is no vote. Empty if it was counted.")


class VoteSum(Value):
    step: int
    agent: str
    parts: tuple[float, ...] = Field(description="Each voter's confidence.")
    total: float
    chosen: bool = Field(description="Whether the sample ranks it first.")


class Poll(Value):
    ballots: tuple[CastBallot, ...]
    sums: tuple[VoteSum, ...] = Field(description="Largest first.")


def poll_of(source: Source, sample: Prediction) -> Poll | None:
    ballots = [_cast(source, ballot) for ballot in sample.ballots]
    places: dict[tuple[int, str], list[float]] = {}
    for each in ballots:
        if not each.uncounted and each.step is not None and each.confidence is not None:
            places.setdefault(_place(source, each.step, each.agent), []).append(each.confidence)
    top = sample.steps[0] if sample.steps and sample.failure is None else None
    chosen = None
    if top and top.step is not None and source.has(top.step):
        chosen = _place(source, top.step, top.agent)
    sums = [
        VoteSum(
            step=step,
            agent=agent,
            parts=parts,
            total=round(math.fsum(parts), 9),
            chosen=(step, agent) == chosen,
        )
        for (step, agent), parts in places.items()
    ]
    sums.sort(key=lambda each: (-each.total, not each.chosen, each.step))
    return Poll(ballots=ballots, sums=sums) if ballots else None


def _place(source: Source, step: int, agent: str | None) -> tuple[int, str]:
    """As the vote itself tells locations apart, or else the sums would be another vote's."""
    return step, known_agent(source.case, step, agent)


def _cast(source: Source, ballot: Ballot) -> CastBallot:
    usable = ballot.confidence is not None and 0 <= ballot.confidence <= 1
    uncounted = ballot.uncounted
    if not uncounted and not source.has(ballot.step):
        uncounted = "It names no step of this log."
    if not uncounted and not usable:
        uncounted = "It gives no confidence from 0 to 1."
    return CastBallot(
        voter=ballot.voter,
        step=ballot.step,
        in_log=source.has(ballot.step),
        agent=ballot.agent or source.speaker(ballot.step),
        confidence=ballot.confidence if usable else None,
        reason=ballot.reason,
        quotes=source.check(ballot.quotations),
        uncounted=uncounted,
    )
