"""Reads the label files of MP-Bench (arXiv 2603.25001): one person's reading of one log a file."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import unquote

from attribution.formats.documents import Document
from attribution.formats.fields import fields_of, shown
from attribution.formats.mp_bench_marks import marks_in
from attribution.formats.names import LogNames
from attribution.formats.problems import Notes, Problem, Refusal, error, quoted
from attribution.formats.sheet_entries import (
    Repeats,
    Sheet,
    SheetEntry,
    require_same_length,
    require_storable,
)
from attribution.formats.sources import Origin
from attribution.formats.spelling import plain_key, tidy_name
from attribution.formats.who_and_when import OUR_ID
from attribution.labels import Annotation

SPLITS = ("manual", "automatic")

_ROOTS = ("annotated", "mp-bench")
_ENTRIES_A_SHEET = 2000
_CHARS_A_SHEET = 2**23
_URL = re.compile(r"https?://[^/]*(?P<path>[^?#]*)", re.IGNORECASE)


def split_for(split: str) -> str:
    """Which of their two splits holds a split of ours."""
    return "automatic" if split.casefold() in ("automatic", "algorithm-generated") else "manual"


def is_label_file(document: Document) -> bool:
    """By its fields, or by its place: there, a file that has lost its fields must not pass."""
    if document.named_as_json and document.origin.folder.casefold() in SPLITS:
        return True
    return any(
        "log_source" in fields or isinstance(fields.get("annotation"), list) or _is_judged(fields)
        for fields in document.sampled_objects()
    )


def is_derived_file(document: Document) -> bool:
    """Merged gold, or the index of our export. Both only repeat what the label files say."""
    return any(
        "final_fail_annotations" in fields or {"file", OUR_ID, "annotators"} <= fields.keys()
        for fields in document.sampled_objects()
    )


def _is_judged(fields: dict[str, Any]) -> bool:
    history = fields.get("history")
    return isinstance(history, list) and any(
        isinstance(turn, dict) and "fail_annotation" in map(plain_key, turn) for turn in history
    )


class BenchLabels:
    """Reads many small files into few sheets."""

    def __init__(self, step_counts: Mapping[str, int], names: LogNames) -> None:
        self._step_counts = step_counts
        self._names = names
        self._repeats = Repeats()
        self._notes = Notes("")
        self._held: list[SheetEntry] = []
        self._chars = 0

    def read(self, document: Document) -> Iterator[SheetEntry | Problem]:
        """The file's entry, to be given to `gather`. Its place is the file's name."""
        try:
            yield self._entry(document)
        except Refusal as refusal:
            yield error(document.origin.name, refusal.cause, refusal.place)
        yield from document.notes.warnings()

    def gather(self, entry: SheetEntry) -> Iterator[Sheet | Problem]:
        try:
            # Both layouts may be there, and then say the same.
            if self._repeats.is_new(entry.log, entry.annotation, entry.place):
                self._held.append(entry)
                self._chars += len(entry.annotation.model_dump_json())
        except Refusal as refusal:
            yield error(entry.place, refusal.cause)
        if len(self._held) >= _ENTRIES_A_SHEET or self._chars >= _CHARS_A_SHEET:
            yield self._sheet()

    def finish(self) -> Iterator[Sheet | Problem]:
        yield from self._notes.warnings()
        if self._held:
            yield self._sheet()

    def _sheet(self) -> Sheet:
        held, self._held, self._chars = self._held, [], 0
        folder = posixpath.commonprefix([each.place for each in held]).rpartition("/")[0]
        within = f"{folder}/" if folder else ""
        entries = (SheetEntry(e.log, e.annotation, e.place.removeprefix(within)) for e in held)
        return Sheet(folder, tuple(entries))

    def _entry(self, document: Document) -> SheetEntry:
        origin, fields = document.origin, _only_object(document)
        whole_log = fields.get("annotation") is None and _is_judged(fields)
        items = fields["history"] if whole_log else fields.get("annotation")
        if not isinstance(items, list):
            raise Refusal('"annotation" must be a list of steps, which may be empty')
        log = self._log(fields, origin, whole_log)
        if whole_log:
            require_same_length(log, self._step_counts[log], len(items))
        marks = marks_in(
            items,
            log,
            self._step_counts[log],
            whole_log=whole_log,
            note=lambda cause: self._notes.add(cause, origin.name),
        )
        if OUR_ID not in fields:
            marks = tuple(m.model_copy(update={"category": tidy_name(m.category)}) for m in marks)
        annotation = Annotation(annotator=_annotator(fields, origin, log), marks=marks)
        require_storable(annotation, document.limits)
        return SheetEntry(log, annotation, origin.name)

    def _log(self, fields: dict[str, Any], origin: Origin, whole_log: bool) -> str:
        name, hint = fields.get(OUR_ID, fields.get("log_source")), ""
        if name is None and whole_log:
            # Its number is MP-Bench's own, so it says nothing about a log from anywhere else.
            name = f"{origin.folder}/{origin.stem}"
            hint = '. The file has no "log_source", so import it as a log first'
        if name is None:
            raise Refusal('"log_source" is missing')
        if not isinstance(name, str):
            raise Refusal(f'"log_source" must be text, not {shown(name)}')
        if name not in self._step_counts and (url := _URL.match(name.strip())):
            name = unquote(url["path"])
        try:
            return self._names.resolve(name)
        except ValueError as failure:
            raise Refusal(f"{failure}{hint}") from None


def _only_object(document: Document) -> dict[str, Any]:
    records = document.sample
    for record in records:
        if isinstance(record, Refusal):
            raise record
    if len(records) != 1 or isinstance(records[0], Refusal):
        count = "several JSON values" if records else "nothing"
        raise Refusal(f"holds {count}; a label file of MP-Bench holds one object")
    return fields_of(records[0].value, "a label file")


def _annotator(fields: dict[str, Any], origin: Origin, log: str) -> str:
    # In our export a folder is a seat, which different people fill on different logs.
    if OUR_ID in fields and isinstance(name := fields.get("annotator"), str):
        return name
    *_, root, person, split, _ = ["", "", "", *origin.name.split("/")]
    splits = (*SPLITS, *log.casefold().split("/")[-2:-1])
    if person in ("", "..") or not (split.casefold() in splits or root.casefold() in _ROOTS):
        raise Refusal(
            "its folders do not say who the annotator is; keep it as "
            f"{quoted(f'ANNOTATOR/manual/{origin.stem}.json')}, in a zip if need be"
        )
    return tidy_name(re.sub(r"(?i)(\.(zip|tar|tgz|gz))+\Z", "", person))
