"""Inspect AI's evaluation logs. Each sample, in each epoch, is one log."""

from collections.abc import Iterator
from functools import partial
from pathlib import PurePosixPath
from typing import Any

from attribution.formats.conversations.message import paragraphs
from attribution.formats.digging import list_in, name_in, number_in, object_in, text_in
from attribution.formats.documents import Document
from attribution.formats.fields import Note, fields_of
from attribution.formats.limits import Limits
from attribution.formats.log_format import Draft, LogFormat
from attribution.formats.problems import Refusal, quoted
from attribution.formats.records import Record
from attribution.formats.tracers.exports import plain_fields
from attribution.formats.tracers.inspect_sample import Sample
from attribution.formats.tracers.inspect_steps import transcript_of

_VERDICTS = {
    **dict.fromkeys(("c", "yes", "true"), True),
    **dict.fromkeys(("i", "p", "n", "no", "false"), False),
}


def _recognises(document: Document) -> bool:
    # An archive's header has no samples because they are members of their own.
    is_member = _archive_of(document) is not None
    return any(
        _is_sample(fields) or (_is_evaluation(fields) and not is_member)
        for fields in document.sampled_objects()
    )


def _is_sample(fields: dict[str, Any]) -> bool:
    return fields.keys() >= {"id", "epoch", "input", "target", "messages"}


def _is_evaluation(fields: dict[str, Any]) -> bool:
    return plain_fields(fields.get("eval")).keys() >= {"task", "model"}


def _archive_of(document: Document) -> PurePosixPath | None:
    folders = PurePosixPath(document.origin.name).parents
    return next((path for path in folders if path.suffix == ".eval"), None)


def _read(document: Document) -> Iterator[Draft | Refusal]:
    for record in document.records():
        if not isinstance(record, Record):
            yield record
            continue
        fields = plain_fields(record.value)
        samples = list_in(fields.get("samples")) if "eval" in fields else [record.value]
        if not samples:
            cause = "the evaluation has no samples: it is only a header, or it logged none"
            yield Refusal(cause, record.place)
        elif fields.get("status") in ("started", "cancelled", "error"):
            document.notes.add("the evaluation did not finish, so samples may be missing")
        for position, sample in enumerate(samples, 1):
            yield _draft(sample, position, document)


def _draft(value: Any, position: int, document: Document) -> Draft | Refusal:
    sample_id = name_in(plain_fields(value).get("id"), position)
    epoch = name_in(plain_fields(value).get("epoch"), 1)
    place = f"sample {quoted(sample_id)}, epoch {epoch}"
    try:
        note = partial(document.notes.add, place=place)
        fields = _convert(fields_of(value, "a sample"), document.limits, note)
    except Refusal as refusal:
        return Refusal(refusal.cause, place)
    name = ""
    if archive := _archive_of(document):
        fields["split"] = archive.parent.name
        name = "/".join(filter(None, (archive.parent.name, archive.stem)))
    return Draft(fields, place, f"{sample_id}_epoch_{epoch}", name)


def _convert(fields: dict[str, Any], limits: Limits, note: Note) -> dict[str, Any]:
    """A sample's `metadata` and `store` are left out, since they often hold the solution."""
    sample = Sample(fields, limits, note)
    log = transcript_of(sample).fields()
    output = object_in(fields.get("output"))
    scores = {name: object_in(score) for name, score in object_in(fields.get("scores")).items()}
    targets = list_in(fields.get("target")) or [fields.get("target")]
    facts = {"model": output.get("model"), "sample": fields.get("id"), "epoch": fields.get("epoch")}
    was_cut = fields.get("error") or fields.get("limit")
    completion = "" if was_cut else text_in(sample.resolved(output.get("completion")))
    return log | {
        "id": name_in(fields.get("uuid")),
        "task": _task(sample) or log["task"],
        "expected_answer": "\n".join(map(text_in, targets)) or None,
        "final_answer": completion or log["final_answer"],
        "succeeded": _succeeded([score.get("value") for score in scores.values()]),
        "metadata": {name: name_in(fact) for name, fact in facts.items() if name_in(fact)},
        "references": [_reference(name, sample.resolved(score)) for name, score in scores.items()],
    }


def _task(sample: Sample) -> str:
    asked = [
        message.text for message in map(sample.message, sample.input) if message.role == "user"
    ]
    choices = zip("ABCDEFGHIJKLMNOPQRSTUVWXYZ", list_in(sample.fields.get("choices")), strict=False)
    return paragraphs(*asked, "\n".join(f"{letter}) {text_in(text)}" for letter, text in choices))


def _succeeded(values: list[Any]) -> bool | None:
    """Only where every scorer that says right or wrong says the same."""
    verdicts = {_verdict(value) for value in values} - {None}
    return verdicts.pop() if len(verdicts) == 1 else None


def _verdict(value: Any) -> bool | None:
    number = number_in(value)
    return bool(number) if number in (0, 1) else _VERDICTS.get(text_in(value).casefold())


def _reference(scorer: str, score: dict[str, Any]) -> dict[str, str]:
    said = (f"Score: {text_in(score.get('value'))}", text_in(score.get("explanation")))
    return {"category": name_in(scorer), "reason": paragraphs(*said)}


FORMAT = LogFormat("inspect", _recognises, _read)
