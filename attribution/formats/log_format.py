"""What a log format provides, and the work that all of them share."""

import hashlib
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from attribution.formats.documents import Document
from attribution.formats.fields import Note, as_text, build, fields_of
from attribution.formats.limits import Limits
from attribution.formats.problems import Problem, Refusal, error
from attribution.formats.records import Record
from attribution.formats.sources import Origin
from attribution.labels import GoldLog
from attribution.logs import NAME_LENGTH, Log


@dataclass(frozen=True)
class ReadLog:
    log: Log
    file: str
    place: str
    id_is_derived: bool
    format: str = ""
    has_gold: bool = False
    """The line also holds labels, which `read_label_sheets` reads."""


@dataclass(frozen=True)
class Draft:
    """A log's fields under our names. The id, split and task id are derived where absent."""

    fields: dict[str, Any]
    place: str = ""
    number: str = ""
    """Tells apart the logs of a file that holds several."""
    name: str = ""
    """In place of `folder/stem` in a derived id, for a format whose files all have one name."""


@dataclass(frozen=True)
class LogFormat:
    name: str
    recognises: Callable[[Document], bool]
    read: Callable[[Document], Iterator[Draft | Refusal]]
    companions: tuple[str, ...] = ()
    """The names of small files that are no logs, but that `Document.beside` may fetch."""


def one_log_a_record(
    convert: Callable[[dict[str, Any], Note], dict[str, Any]],
) -> Callable[[Document], Iterator[Draft | Refusal]]:
    """The reader of a format in which each JSON object is a whole log."""

    def read(document: Document) -> Iterator[Draft | Refusal]:
        several = len(document.sample) > 1
        for position, record in enumerate(document.records(), 1):
            if not isinstance(record, Record):
                yield record
                continue
            place = record.place if several else ""
            try:
                fields = fields_of(record.value, "a log")
                fields = convert(fields, partial(document.notes.add, place=place))
                yield Draft(fields, place, str(position) if several else "")
            except Refusal as refusal:
                yield Refusal(refusal.cause, place)

    return read


def finish(draft: Draft, document: Document, format: str, *, with_gold: bool) -> ReadLog | Problem:
    """Name a draft, validate it and hold it to the limits."""
    origin = document.origin
    fields = dict(draft.fields)
    noted: dict[str, None] = {}  # once a log, however many of its steps it concerns
    id_is_derived = _is_blank(fields.get("id"))
    try:
        _require_steps(fields.get("steps"), document.limits)
        if id_is_derived:
            fields["id"] = _derived_id(origin, draft)
        if fields.get("split") is None:
            fields["split"] = origin.folder
        if _is_blank(fields.get("task_id")):
            fields["task_id"] = _task_hash(fields.get("task"))
        log = _build_log(fields, noted.setdefault, with_gold)
        _check(log, noted.setdefault)
    except Refusal as refusal:
        return error(origin.name, refusal.cause, draft.place)
    for cause in noted:
        document.notes.add(cause, draft.place)
    has_gold = fields.get("gold") is not None
    return ReadLog(log, origin.name, draft.place, id_is_derived, format, has_gold)


def _build_log(fields: dict[str, Any], note: Note, with_gold: bool) -> Log:
    if fields.get("gold") is None:
        return build(Log, fields, note)
    if with_gold:
        return _checked_gold(build(GoldLog, fields, note))
    labels = GoldLog.model_fields.keys() - Log.model_fields.keys()
    return build(Log, {name: fields[name] for name in fields if name not in labels}, note)


def _is_blank(value: Any) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def _require_steps(steps: Any, limits: Limits) -> None:
    if steps == []:
        raise Refusal("the log has no steps")
    if isinstance(steps, list) and len(steps) > limits.steps:
        raise Refusal(f"the log has {len(steps):,} steps, more than {limits.describe('steps')}")


def _derived_id(origin: Origin, draft: Draft) -> str:
    derived = draft.name or "/".join(filter(None, (origin.folder, origin.stem or "log")))
    derived += f":{draft.number}" if draft.number else ""
    if len(derived) > NAME_LENGTH:
        raise Refusal(
            f"the names of the folder and the file make an id of over {NAME_LENGTH} characters; "
            "shorten them"
        )
    return derived


def _task_hash(task: Any) -> str:
    words = unicodedata.normalize("NFKC", as_text(task)).split()
    return hashlib.sha256(" ".join(words).encode()).hexdigest()[:16]


def _check(log: Log, note: Note) -> None:
    if not log.task.strip():
        note("the task is empty")
    steps = range(len(log.steps))
    for number, step in enumerate(log.steps):
        if step.parent is not None and (step.parent not in steps or step.parent == number):
            raise Refusal(f'"parent" of step {number} is {step.parent}, which is no other step')
        if step.saw and not all(seen.first <= seen.last < number for seen in step.saw):
            raise Refusal(f'"saw" of step {number} must be ranges of earlier steps')
        if len(step.recipient or "") > NAME_LENGTH:
            raise Refusal(f'"recipient" of step {number} is longer than {NAME_LENGTH} characters')
    # Whoever imports a log may label it later, so no message says which step a reference blames.
    if any(label.step is not None and label.step not in steps for label in log.references):
        note("a reference names a step that the log does not have; steps count from 0")


def _checked_gold(log: GoldLog) -> GoldLog:
    seen = set()
    for entry in log.gold:
        if entry.step >= len(log.steps):
            last = len(log.steps) - 1
            raise Refusal(f"the gold names step {entry.step}, but the steps are 0 to {last}")
        if entry.step in seen:
            raise Refusal(f"the gold names step {entry.step} twice")
        if entry.votes > len(log.annotators):
            raise Refusal(f"the gold gives step {entry.step} more votes than there are annotators")
        seen.add(entry.step)
    return log
