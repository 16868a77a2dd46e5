"""One log: the steps that people marked, beside those that each run names."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Literal

from pydantic import Field

from attribution.labels import GoldLog, Perspective, PredictedStep, Prediction
from attribution.logs import Log, Reference
from attribution.pooling import PooledStep, answered, pool
from attribution.scoring.keys import Key, key_from_references, key_from_votes
from attribution.values import Value

REFERENCE = "reference"


class MarkedStep(Value):
    step: int
    votes: int | None = Field(description="Null for a reference, which is no vote.")
    target: bool = Field(description="Whether it counts for step accuracy.")
    agent: str = Field(description="Whom they blame: the one a reference names, else the speaker.")
    reason: str = Field("", description="The merged or edited text, if there is one.")
    ideal_action: str = ""
    merged_by: str = Field("", description="The model or the editor who wrote those two.")
    perspectives: tuple[Perspective, ...]


class PeopleOnLog(Value):
    annotators: int | None = Field(description="Null where these are references.")
    steps: tuple[MarkedStep, ...] = Field(description="In the order of the log.")
    unplaced: tuple[Reference, ...] = Field((), description="References that name no step.")


class FailedSample(Value):
    sample: int
    failure: str


class RunOnLog(Value):
    name: str
    samples: int
    answered: int = Field(description="The samples that did not fail. Votes are out of these.")
    failed: tuple[FailedSample, ...]
    notes: tuple[str, ...]
    steps: tuple[PooledStep, ...] = Field(description="Those inside the log, best first.")
    outside: tuple[PooledStep, ...]
    unplaced: tuple[PredictedStep, ...] = Field(description="Entries that name no step.")
    found: tuple[int, ...] | None = Field(description="Null, like the next two, without gold.")
    missed: tuple[int, ...] | None
    model_only: tuple[int, ...] | None

    def outcome(self, step: int) -> Literal["found", "missed", "model-only", "named"] | None:
        if step in (self.found or ()):
            return "found"
        if step in (self.missed or ()):
            return "missed"
        if self.model_only is None:
            return "named" if any(each.step == step for each in self.steps) else None
        return "model-only" if step in self.model_only else None


class LogComparison(Value):
    log: str
    steps: int
    people: PeopleOnLog | None = Field(description="Null where the log has no gold.")
    no_gold: str | None = Field(description="Why not.")
    runs: tuple[RunOnLog, ...]


def compare_log(log: Log, runs: Mapping[str, Sequence[Prediction]]) -> LogComparison:
    """`runs` holds each run's samples on this log. Gold wins over references."""
    people = people_on(log)
    known = people if isinstance(people, PeopleOnLog) else None
    return LogComparison(
        log=log.id,
        steps=len(log.steps),
        people=known,
        no_gold=people if isinstance(people, str) else None,
        runs=tuple(run_on(name, each, len(log.steps), known) for name, each in runs.items()),
    )


def people_on(log: Log) -> PeopleOnLog | str:
    """Or why there is nothing to compare with. A reading without a mark is something."""
    if isinstance(log, GoldLog):
        return _voted(log) if log.annotators else "unlabelled"
    key = key_from_references(log)
    return _referenced(log) if isinstance(key, Key) else key.reason


def run_on(
    name: str, samples: Sequence[Prediction], length: int, people: PeopleOnLog | None
) -> RunOnLog:
    pooled, opinions = pool(samples), answered(samples)
    named = {each.step for each in pooled if 0 <= each.step < length}
    marked = {each.step for each in people.steps} if people else set()
    unplaced = (entry for sample in opinions for entry in sample.steps if entry.step is None)
    return RunOnLog(
        name=name,
        samples=len(samples),
        answered=len(opinions),
        failed=tuple(
            FailedSample(sample=each.sample, failure=each.failure)
            for each in samples
            if each.failure is not None
        ),
        notes=tuple(dict.fromkeys(note for sample in samples for note in sample.notes)),
        steps=tuple(each for each in pooled if each.step in named),
        outside=tuple(each for each in pooled if each.step not in named),
        unplaced=tuple(dict.fromkeys(unplaced)),
        found=tuple(sorted(named & marked)) if people else None,
        missed=tuple(sorted(marked - named)) if people else None,
        model_only=tuple(sorted(named - marked)) if people else None,
    )


def _voted(log: GoldLog) -> PeopleOnLog:
    key = key_from_votes(log)
    steps = []
    for gold in sorted(log.gold, key=lambda gold: gold.step):
        merged = gold.merge.method != "verbatim"
        steps.append(
            MarkedStep(
                step=gold.step,
                votes=gold.votes,
                target=isinstance(key, Key) and gold.step in key.targets,
                agent=gold.agent,
                reason=gold.reason if merged else "",
                ideal_action=gold.ideal_action if merged else "",
                merged_by=(gold.merge.editor or gold.merge.model or "") if merged else "",
                perspectives=gold.perspectives,
            )
        )
    return PeopleOnLog(annotators=len(log.annotators), steps=tuple(steps))


def _referenced(log: Log) -> PeopleOnLog:
    by_step: defaultdict[int, list[Reference]] = defaultdict(list)
    for reference in log.references:
        if reference.step is not None:
            by_step[reference.step].append(reference)
    steps = tuple(
        MarkedStep(
            step=step,
            votes=None,
            target=True,
            agent=(references[0].agent or "").strip() or log.steps[step].agent,
            perspectives=tuple(
                Perspective(annotator=REFERENCE, **each.model_dump(exclude={"step", "agent"}))
                for each in references
            ),
        )
        for step, references in sorted(by_step.items())
    )
    unplaced = tuple(each for each in log.references if each.step is None)
    return PeopleOnLog(annotators=None, steps=steps, unplaced=unplaced)
