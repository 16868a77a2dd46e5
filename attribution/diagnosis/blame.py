"""The blamed steps, in the order that is scored, each with all that speaks for it."""

from collections.abc import Sequence

from pydantic import Field

from attribution.diagnosis.quotations import Quotes, Source
from attribution.diagnosis.standing import (
    Sureness,
    Testing,
    own_confidence,
    share_of_samples,
    testings,
)
from attribution.findings import Factor, Role
from attribution.labels import PredictedStep, Prediction
from attribution.pooling import PooledStep, answered, pool
from attribution.values import Value

Naming = tuple[Prediction, PredictedStep]


class BlamedStep(Value):
    rank: int | None = Field(description="Null for an entry that names no step.")
    step: int | None
    speaker: str | None = Field(description="Null if the log has no such step.")
    agent: str | None = Field(description="Whom it blames, if that is not the speaker.")
    category: str
    role: Role | None = Field(description="In the graph, if every sample that names it agrees.")
    confidence: Sureness | None
    reasons: tuple[str, ...]
    ideal_actions: tuple[str, ...]
    quotes: Quotes
    tested: tuple[Testing, ...]
    factors: tuple[Factor, ...] = Field(description="Of the first sample with any.")


def blamed_steps(source: Source, samples: Sequence[Prediction]) -> list[BlamedStep]:
    opinions = answered(samples)
    namings: dict[int | None, list[Naming]] = {}
    for sample in opinions:
        for entry in {each.step: each for each in reversed(sample.steps)}.values():
            namings.setdefault(entry.step, []).append((sample, entry))
    placed = [_placed(source, step, namings[step.step], len(opinions)) for step in pool(samples)]
    unplaced = (
        _unplaced(source, sample, entry)
        for sample in opinions
        for entry in sample.steps
        if entry.step is None
    )
    return [*placed, *dict.fromkeys(unplaced)]


def _placed(source: Source, step: PooledStep, namings: list[Naming], opinions: int) -> BlamedStep:
    speaker, entries = source.speaker(step.step), [entry for _, entry in namings]
    roles = {_role(sample, step.step) for sample, _ in namings}
    factors = next((entry.factors for entry in entries if entry.factors), ())
    return BlamedStep(
        rank=step.rank,
        step=step.step,
        speaker=speaker,
        agent=None if step.agent == speaker else step.agent,
        category=step.category,
        role=roles.pop() if len(roles) == 1 else None,
        confidence=(
            share_of_samples(step.votes, opinions) if opinions > 1 else own_confidence(*namings[0])
        ),
        reasons=step.reasons,
        ideal_actions=step.ideal_actions,
        quotes=source.check(quoted for entry in entries for quoted in entry.quotations),
        tested=testings([entry.check if speaker else None for entry in entries]),
        factors=factors,
    )


def _unplaced(source: Source, sample: Prediction, entry: PredictedStep) -> BlamedStep:
    return BlamedStep(
        rank=None,
        step=None,
        speaker=None,
        agent=entry.agent,
        category=entry.category,
        role=None,
        confidence=own_confidence(sample, entry),
        reasons=filter(None, [entry.reason]),
        ideal_actions=filter(None, [entry.ideal_action]),
        quotes=source.check(entry.quotations),
        tested=testings([None]),
        factors=(),
    )


def _role(sample: Prediction, step: int) -> Role | None:
    nodes = sample.graph.nodes if sample.graph else ()
    return next((node.role for node in nodes if node.step == step), None)
