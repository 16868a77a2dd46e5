"""Reads our gold lines as the annotations that they were made from."""

from collections.abc import Iterator, Mapping

from attribution.formats import rashomon
from attribution.formats.documents import Document
from attribution.formats.log_format import Draft, finish
from attribution.formats.names import LogNames
from attribution.formats.problems import Problem, Refusal, error, quoted
from attribution.formats.sheet_entries import (
    Repeats,
    Sheet,
    SheetEntry,
    require_same_length,
    require_storable,
)
from attribution.labels import Annotation, GoldLog, Mark

_LOGS_A_SHEET = 500
_CHARS_A_SHEET = 2**23


def is_gold(document: Document) -> bool:
    return rashomon.FORMAT.recognises(document) and any(
        "gold" in fields for fields in document.sampled_objects()
    )


def annotations_of(log: GoldLog) -> list[Annotation]:
    """One for each annotator. Refuses gold whose votes are not its perspectives."""
    marks: dict[str, dict[int, Mark]] = {name: {} for name in log.annotators}
    if len(marks) < len(log.annotators):
        raise Refusal('"annotators" names someone twice')
    for entry in log.gold:
        if entry.votes != len(entry.perspectives):
            raise Refusal(
                f'step {entry.step} has "votes": {entry.votes}, '
                f'but {len(entry.perspectives)} in "perspectives"'
            )
        for view in entry.perspectives:
            name = view.annotator
            if name not in marks:
                raise Refusal(f'{quoted(name)} marks step {entry.step} but is not in "annotators"')
            if entry.step in marks[name]:
                raise Refusal(f"{quoted(name)} marks step {entry.step} twice")
            marks[name][entry.step] = Mark(
                step=entry.step, **view.model_dump(exclude={"annotator"})
            )
    return [
        Annotation(annotator=name, marks=tuple(theirs[step] for step in sorted(theirs)))
        for name, theirs in marks.items()
    ]


class GoldLabels:
    def __init__(self, step_counts: Mapping[str, int], names: LogNames) -> None:
        self._step_counts = step_counts
        self._names = names

    def read(self, document: Document) -> Iterator[Sheet | Problem]:
        """Sheets of bounded size. A line is all or nothing, and a bad one stops no other."""
        name, repeats = document.origin.name, Repeats()
        entries: list[SheetEntry] = []
        gold: list[GoldLog] = []
        start = 0
        for draft in rashomon.FORMAT.read(document):
            try:
                log, found = self._line(draft, document, repeats)
            except Refusal as refusal:
                yield error(name, refusal.cause, draft.place)
                continue
            if found:
                entries += found
                gold.append(log)
            if gold and (
                len(gold) >= _LOGS_A_SHEET or document.chars_read - start >= _CHARS_A_SHEET
            ):
                yield Sheet(name, tuple(entries), tuple(gold))
                entries, gold, start = [], [], document.chars_read
        yield from document.notes.warnings()
        if gold:
            yield Sheet(name, tuple(entries), tuple(gold))

    def _line(
        self, draft: Draft | Refusal, document: Document, repeats: Repeats
    ) -> tuple[GoldLog, list[SheetEntry]]:
        if isinstance(draft, Refusal):
            raise draft
        log = self._known_log(draft, document)
        annotations = annotations_of(log)
        for annotation in annotations:
            require_storable(annotation, document.limits)
        new = [each for each in annotations if repeats.is_new(log.id, each, draft.place)]
        if not annotations:
            document.notes.add("the log has no annotators, and so no labels", draft.place)
        elif len(new) < len(annotations):
            document.notes.add("repeats an earlier line and counts once", draft.place)
        readings = {reading.annotator: reading for reading in log.readings}
        return log, [
            SheetEntry(log.id, each, draft.place, readings.get(each.annotator)) for each in new
        ]

    def _known_log(self, draft: Draft, document: Document) -> GoldLog:
        read = finish(draft, document, "rashomon", with_gold=True)
        if isinstance(read, Problem):
            raise Refusal(read.cause)
        if not isinstance(read.log, GoldLog):
            raise Refusal('"gold" is missing')
        try:
            known = self._names.resolve(read.log.id)
        except ValueError as failure:
            raise Refusal(str(failure)) from None
        require_same_length(known, self._step_counts[known], len(read.log.steps))
        return read.log.model_copy(update={"id": known})
