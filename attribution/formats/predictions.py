"""Reads one file of predictions."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import Any

from attribution.formats import mp_bench_runs
from attribution.formats.documents import Document
from attribution.formats.fields import Note, build, fields_of
from attribution.formats.files import InputFile
from attribution.formats.inputs import read_inputs
from attribution.formats.limits import DEFAULT_LIMITS, Limits
from attribution.formats.predicted_steps import predicted_steps
from attribution.formats.prediction_text import is_whole_run, read_blocks
from attribution.formats.problems import Problem, Refusal, error, warning
from attribution.formats.rashomon import version_complaint
from attribution.formats.records import Record
from attribution.formats.sources import Source
from attribution.labels import PredictedStep, Prediction

_SMALLEST = '{"log": "...", "steps": [{"step": 4}]}'


def read_predictions(
    file: InputFile, *, limits: Limits = DEFAULT_LIMITS
) -> Iterator[Prediction | Problem]:
    """Each sample in one file, with its log named as it was written."""
    members = read_inputs([file], lambda _: iter([True]), wanted="files", limits=limits)
    if len(list(islice((member for member in members if member is True), 2))) > 1:
        cause = "holds several files, which would be pooled as one run; unpack it first"
        return iter([error(file.name, cause)])
    read = partial(_read_source, limits=limits)
    return read_inputs([file], read, wanted="predictions", limits=limits)


@dataclass(slots=True)
class _Samples:
    """The sample numbers of one log."""

    taken: dict[int, bool] = field(default_factory=dict)
    """Each that is in use, and whether the file gave it."""
    following: int = 0

    def take(self, wanted: int | None) -> int:
        if wanted is not None and self.taken.get(wanted):
            raise Refusal("a sample of this log already has this number")
        number = self.following if wanted is None or wanted in self.taken else wanted
        self.taken[number] = False
        if wanted is not None:
            self.taken[wanted] = True
        self.following = max(self.following, number + 1)
        return number


def _read_source(source: Source, *, limits: Limits) -> Iterator[Prediction | Problem]:
    return read_document(Document(source, limits))


def read_document(document: Document) -> Iterator[Prediction | Problem]:
    samples: defaultdict[str, _Samples] = defaultdict(_Samples)
    if mp_bench_runs.is_result(document):
        yield mp_bench_runs.read_result(document).prediction
    elif mp_bench_runs.is_entry(document):
        yield from mp_bench_runs.read_entry(document)
    elif document.is_json and not is_whole_run(document):
        yield from _read_json(document, samples)
    else:
        yield from _read_text(document, samples)
    yield from document.notes.warnings()


def _not_predictions(document: Document) -> Problem:
    return document.origin.unrelated(
        f"not a predictions file: {document.appearance()}. The smallest prediction is {_SMALLEST}"
    )


def _read_text(
    document: Document, samples: defaultdict[str, _Samples]
) -> Iterator[Prediction | Problem]:
    found = False
    for prediction, place in read_blocks(document) if document.head else ():
        found = True
        number = samples[prediction.log].take(None)
        if number:
            document.notes.add("the log was predicted before; this is a further sample", place)
        yield prediction.model_copy(update={"sample": number})
    if not found and not is_whole_run(document):
        yield _not_predictions(document)


def _read_json(
    document: Document, samples: defaultdict[str, _Samples]
) -> Iterator[Prediction | Problem]:
    name = document.origin.name
    objects = list(document.sampled_objects())
    if not any("log" in fields for fields in objects):
        yield _not_predictions(document)
        return
    for record in document.records():
        if not isinstance(record, Record):
            yield warning(name, f"skipped: {record.cause}", record.place)
            continue
        try:
            fields = fields_of(record.value, "a prediction")
            note = partial(document.notes.add, place=record.place)
            # A newer version is no slip in one line: scores without it would mislead.
            if complaint := version_complaint(fields.pop("version", None)):
                yield error(name, complaint, record.place)
                return
            yield _prediction(fields, samples, note)
        except Refusal as refusal:
            yield warning(name, f"skipped: {refusal.cause}", record.place)


def _prediction(
    fields: dict[str, Any], samples: defaultdict[str, _Samples], note: Note
) -> Prediction:
    entries = fields.pop("steps", None)
    if entries is None and "step" in fields:
        entries = {name: fields.pop(name) for name in PredictedStep.model_fields if name in fields}
    if entries is None and fields.get("failure"):
        entries = []
    if entries is None:
        raise Refusal('"steps" is missing')
    prediction = build(Prediction, fields | {"failure": fields.get("failure") or None}, note)
    if not prediction.log:
        raise Refusal('"log" is empty')
    steps = predicted_steps(entries if isinstance(entries, list) else [entries], note)
    wanted = None if fields.get("sample") is None else prediction.sample
    number = samples[prediction.log].take(wanted)
    return prediction.model_copy(update={"sample": number, "steps": steps})
