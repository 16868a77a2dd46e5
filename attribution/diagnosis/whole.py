"""The diagnosis of one log. It has no room for a reference, gold or the log's metadata."""

from collections import Counter
from collections.abc import Iterator, Sequence

from pydantic import Field

from attribution.counting import counted
from attribution.diagnosis.blame import BlamedStep, blamed_steps
from attribution.diagnosis.cost import DiagnosisCost, cost_of
from attribution.diagnosis.propagation import Propagation, propagation_of
from attribution.diagnosis.quotations import Quoted, Source
from attribution.diagnosis.voting import Poll, poll_of
from attribution.labels import Evidence, Prediction
from attribution.llm import Failure
from attribution.logs import Log
from attribution.pooling import answered
from attribution.values import Value

_FAILURES = {failure.value: failure.describe() for failure in Failure}


class StageFinding(Evidence):
    outside: tuple[int, ...] = Field(description="Steps that it names and the log does not have.")


class Working(Value):
    """How one sample came to its answer."""

    sample: int
    model: str
    failed: bool
    poll: Poll | None
    propagation: Propagation | None
    stages: tuple[StageFinding, ...]


class FailedSamples(Value):
    failure: str
    samples: int
    text: str


class Diagnosis(Value):
    log: str
    steps: int
    task: str
    final_answer: str | None
    expected_answer: str | None = Field(description="Null unless the method was shown it.")
    methods: tuple[str, ...]
    models: tuple[str, ...]
    planned: int
    answered: int
    failed: tuple[FailedSamples, ...]
    missing: int = Field(description="Planned samples that have not been made.")
    blamed: tuple[BlamedStep, ...]
    workings: tuple[Working, ...] = Field(description="Of the samples that show any.")
    notes: tuple[str, ...]
    cautions: tuple[str, ...] = Field(description="What a reader must know of its source.")
    cost: DiagnosisCost

    def quoted(self) -> Iterator[Quoted]:
        ballots = [each for work in self.workings if work.poll for each in work.poll.ballots]
        for quotes in [each.quotes for each in self.blamed] + [each.quotes for each in ballots]:
            yield from quotes.found

    def cited(self) -> list[int]:
        """Every step of the log that it points to."""
        steps = {each.step for each in self.blamed} | {each.step for each in self.quoted()}
        for work in self.workings:
            steps.update(step for stage in work.stages for step in stage.steps)
            if work.poll:
                steps.update(ballot.step for ballot in work.poll.ballots)
            if graph := work.propagation:
                steps.update(node.step for node in (*graph.kept, *graph.pruned))
        return [step for step in range(self.steps) if step in steps]


def diagnosis_of(
    log: Log, samples: Sequence[Prediction], planned: int = 0, cautions: Sequence[str] = ()
) -> Diagnosis:
    source, planned = Source(log), max(planned, len(samples))
    origins = [sample.origin for sample in samples if sample.origin]
    saw_answer = any(origin.saw_expected_answer for origin in origins)
    failures = Counter(sample.failure for sample in samples if sample.failure is not None)
    in_order = sorted(samples, key=lambda sample: sample.failure is not None)
    workings = (_working(source, sample) for sample in in_order)
    return Diagnosis(
        log=log.id,
        steps=len(log.steps),
        task=log.task,
        final_answer=log.final_answer,
        expected_answer=log.expected_answer if saw_answer else None,
        methods=dict.fromkeys(origin.method for origin in origins if origin.method).keys(),
        models=dict.fromkeys(origin.model for origin in origins if origin.model).keys(),
        planned=planned,
        answered=len(answered(samples)),
        failed=[_failed(failure, count, planned) for failure, count in failures.items()],
        missing=planned - len(samples),
        blamed=blamed_steps(source, samples),
        workings=[work for work in workings if work.poll or work.propagation or work.stages],
        notes=dict.fromkeys(note for sample in samples for note in sample.notes).keys(),
        cautions=[*cautions, *["The method was shown the expected answer."] * saw_answer],
        cost=cost_of(samples),
    )


def _failed(failure: str, count: int, planned: int) -> FailedSamples:
    cause = _FAILURES.get(failure, failure.replace("_", " ") or "no cause was recorded")
    text = f"{count} of {counted(planned, 'sample')}: {cause.rstrip('.')}."
    return FailedSamples(failure=failure, samples=count, text=text)


def _working(source: Source, sample: Prediction) -> Working:
    return Working(
        sample=sample.sample,
        model=sample.origin.model if sample.origin else "",
        failed=sample.failure is not None,
        poll=poll_of(source, sample),
        propagation=propagation_of(source, sample.graph),
        stages=[
            StageFinding(
                stage=each.stage,
                steps=filter(source.has, each.steps),
                outside=[step for step in each.steps if not source.has(step)],
                text=each.text,
            )
            for each in sample.evidence
        ],
    )
