"""Small logs and predictions, in a line each."""

from attribution.consensus import rank_steps
from attribution.labels import Annotation, GoldLog, Mark, PredictedStep, Prediction
from attribution.logs import Log, Reference, Step
from attribution.scoring import score


def log(id, steps=9, references=()):
    """`steps` is a count or the speakers. A reference is a step, or a step and an agent."""
    speakers = [f"agent {step}" for step in range(steps)] if isinstance(steps, int) else steps
    return Log(
        id=id,
        split=id.rpartition("/")[0],
        task="Find the first ferry.",
        steps=[Step(agent=speaker, content="Looking.") for speaker in speakers],
        references=[Reference(**_fields(reference)) for reference in references],
    )


def voted(id, steps=9, *, marks, decisive=(), references=()):
    """`marks` holds each annotator's marked steps."""
    plain = log(id, steps, references)
    annotations = [
        Annotation(
            annotator=f"annotator {number}",
            marks=[Mark(step=step, decisive=step in decisive) for step in marked],
        )
        for number, marked in enumerate(marks)
    ]
    return GoldLog(
        **dict(plain),
        annotators=[annotation.annotator for annotation in annotations],
        gold=rank_steps([step.agent for step in plain.steps], annotations),
    )


def said(log, *steps, **fields):
    """Each entry is a step, or a step and an agent."""
    return Prediction(log=log, steps=[PredictedStep(**_fields(step)) for step in steps], **fields)


def values(row):
    return {name: statistic.value for name, statistic in row.metrics.items()}


def scores(gold, *samples, **options):
    """The scores of some samples on one log."""
    run = [said(gold.id, *steps, sample=number) for number, steps in enumerate(samples)]
    return values(score([gold], {"run": run}, **options).runs[0])


def _fields(entry):
    return {"step": entry[0], "agent": entry[1]} if isinstance(entry, tuple) else {"step": entry}
