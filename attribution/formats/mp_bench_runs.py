"""What MP-Bench's scripts write about a model: result folders, and leaderboard entries."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from attribution.formats import sources
from attribution.formats.documents import Document
from attribution.formats.fields import fields_of, shown
from attribution.formats.predicted_steps import predicted_steps
from attribution.formats.problems import Refusal, quoted
from attribution.formats.records import Record
from attribution.formats.spelling import whole_number
from attribution.formats.who_and_when import OUR_ID
from attribution.labels import Origin, Prediction

_FIELDS = {
    "step_number": "step",
    "agent_name": "agent",
    "failure_reason": "reason",
    "fail_category": "category",
}
_SEED = re.compile(r"(?P<run>.*/)?seed_(?P<seed>[0-9]{1,9})/(?:temp_(?P<heat>[0-9]\.?[0-9]*)/)?")
_MADE_BY = re.compile(r"(?:^|/)results[^/]*/(?P<model>[^/]+)/(?P<method>[^/]+)/\Z")
_ENTRY = re.compile(r"predictions_(manual|automatic)", re.IGNORECASE)


@dataclass(frozen=True)
class Result:
    """One seed's answer on one log, which the file repeats."""

    prediction: Prediction
    run: str
    """The same for all files of one model, method and temperature."""
    task: str | None
    steps: int | None


def is_their_layout(origin: sources.Origin) -> bool:
    return _is_in_a_seed(origin) or bool(_ENTRY.fullmatch(origin.stem))


def _is_in_a_seed(origin: sources.Origin) -> bool:
    return origin.suffix == ".json" and origin.stem.isdecimal() and bool(_SEED.match(origin.name))


def is_result(document: Document) -> bool:
    """By its field, or by its place: there, a file that has lost its fields must not pass."""
    has_field = any("failure_attribution" in fields for fields in document.sampled_objects())
    return has_field or _is_in_a_seed(document.origin)


def is_entry(document: Document) -> bool:
    """One object, in which every value is a list of step numbers."""
    records = document.sample
    value = records[0].value if len(records) == 1 and isinstance(records[0], Record) else None
    if not isinstance(value, dict):
        return False
    if _ENTRY.fullmatch(document.origin.stem):
        return True
    if "steps" in value or not all(isinstance(steps, list) for steps in value.values()):
        return False
    return any(whole_number(step) is not None for steps in value.values() for step in steps)


def is_beside_a_run(document: Document) -> bool:
    """An entry's description, or the seeds merged by a model, which only repeat the results."""
    parts = document.origin.name.split("/")
    return not document.origin.named and (
        parts[-1] == "metadata.json" or any(part.startswith("unified_") for part in parts[-3:-1])
    )


def read_result(document: Document) -> Result:
    origin, fields = document.origin, fields_of(_only_value(document), "a result")
    entries = fields.get("failure_attribution")
    if not isinstance(entries, list | dict):
        raise Refusal(f'"failure_attribution" must be a list of steps, not {shown(entries)}')
    ours = [
        {_FIELDS.get(name, name): value for name, value in fields_of(entry, "a step").items()}
        for entry in (entries if isinstance(entries, list) else [entries])
    ]
    place = _SEED.match(origin.name)
    folder = "" if origin.folder.startswith(("seed_", "temp_")) else origin.folder
    task, history = fields.get("question"), fields.get("history")
    return Result(
        prediction=Prediction(
            log=str(fields.get(OUR_ID) or f"{folder}/{origin.stem}".lstrip("/")),
            sample=int(place["seed"]) if place else 0,
            steps=predicted_steps(ours, document.notes.add),
            origin=_origin(place) if place else None,
        ),
        run=re.sub(r"seed_[0-9]+/", "", place[0]) if place else "",
        task=task if isinstance(task, str) else None,
        steps=len(history) if isinstance(history, list) else None,
    )


def read_entry(document: Document) -> Iterator[Prediction]:
    split = _ENTRY.fullmatch(document.origin.stem)
    for name, steps in _only_value(document).items():
        if not isinstance(steps, list):
            raise Refusal(f"{quoted(name)} must have a list of steps, not {shown(steps)}")
        yield Prediction(
            log=f"{split[1].lower()}/{name}" if split and "/" not in name else name,
            steps=predicted_steps(steps, partial(document.notes.add, place=quoted(name))),
        )


def read_index(document: Document) -> dict[str, str]:
    """The ids behind the numbered files, if this is the index of our export in their layout."""
    if not any({"file", OUR_ID} <= fields.keys() for fields in document.sampled_objects()):
        return {}
    ids = {}
    for record in document.records():
        if isinstance(record, Refusal):
            raise record
        fields = fields_of(record.value, "a line of the index")
        ids[str(fields.get("file")).removesuffix(".json")] = str(fields.get(OUR_ID))
    return ids


def _origin(place: re.Match[str]) -> Origin | None:
    made_by = _MADE_BY.search(place["run"] or "")
    if not made_by and not place["heat"]:
        return None
    settings = {"temperature": float(place["heat"])} if place["heat"] else {}
    return Origin.model_validate({"settings": settings, **(made_by.groupdict() if made_by else {})})


def _only_value(document: Document) -> Any:
    for record in document.sample:
        if isinstance(record, Refusal):
            raise record
    values = [record.value for record in document.sample if isinstance(record, Record)]
    if len(values) != 1:
        found = "holds several JSON values" if values else "is empty"
        raise Refusal(f"{found}; a result of MP-Bench is one object a file")
    return values[0]
