"""What scoring keeps of a log, so that the texts of a large gold are never all in memory."""

import json
from dataclasses import dataclass

from attribution.labels import GoldLog, GoldStep
from attribution.logs import Log, Step
from attribution.scoring.errors import ScoringError
from attribution.scoring.keys import (
    Entry,
    Key,
    LeftOut,
    View,
    key_from_references,
    key_from_votes,
    shared,
)


@dataclass(frozen=True, slots=True)
class Outline:
    id: str
    split: str
    voted: bool
    has_references: bool
    answer: Key | LeftOut | ScoringError
    """From its votes if it has any. The error is raised only if the log is chosen."""
    annotators: tuple[str, ...]
    gold: tuple[Entry, ...]
    steps_hash: int
    labels_hash: int
    """The two tell a repeat from another log with the same id, within one process."""


def outline(log: Log | Outline) -> Outline:
    if isinstance(log, Outline):
        return log
    voted = log if isinstance(log, GoldLog) else None
    labels = voted.gold if voted else log.references
    answer: Key | LeftOut | ScoringError
    try:
        answer = key_from_votes(log) if voted else key_from_references(log)
    except ScoringError as error:
        answer = ScoringError(*error.args)  # without the traceback, which holds the log
    return Outline(
        id=log.id,
        split=shared(log.split),
        voted=voted is not None,
        has_references=bool(log.references),
        answer=answer,
        annotators=shared(tuple(map(shared, voted.annotators))) if voted else (),
        gold=tuple(map(_entry, voted.gold)) if voted else (),
        steps_hash=hash(tuple(map(_hashable, log.steps))),
        labels_hash=hash(tuple(each.model_dump_json() for each in labels)),
    )


def _entry(step: GoldStep) -> Entry:
    views = (shared(View(v.annotator, v.category, v.decisive)) for v in step.perspectives)
    return shared(Entry(step.step, shared(step.agent), step.votes, shared(tuple(views))))


def _hashable(step: Step) -> Step | str:
    """A call's arguments may hold lists and objects."""
    return json.dumps(step.model_dump(), sort_keys=True) if step.tool_calls else step
