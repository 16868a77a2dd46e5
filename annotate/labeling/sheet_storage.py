"""Writing a sheet's annotations, in a few statements however many there are."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from django.db.models import F, Max, OuterRef, Subquery

from annotate.labeling.models import Annotation, Exposure, Mark, State, Submission
from annotate.labeling.services import votes_changed
from annotate.projects.models import Member, Project
from attribution import labels
from attribution.formats import SheetEntry

_ROWS_A_QUERY = 2000


@dataclass(frozen=True)
class Entry:
    source: SheetEntry
    log_id: int
    member: Member
    marks: tuple[labels.Mark, ...]
    stored: Annotation | None

    @cached_property
    def unchanged(self) -> bool:
        submission = self.stored.submission if self.stored else None
        return submission is not None and submission.as_values() == self.marks

    def as_submission(self, annotation: Annotation) -> Submission:
        reading = self.source.reading
        return Submission(
            annotation_id=annotation.pk,
            marks=[mark.model_dump() for mark in self.marks],
            imported=True,
            guidelines_version=reading.guidelines_version if reading else None,
            requested=bool(reading and reading.revised_on_request),
        )


def in_chunks(ids: Sequence[int]) -> Iterator[Sequence[int]]:
    return (ids[start : start + _ROWS_A_QUERY] for start in range(0, len(ids), _ROWS_A_QUERY))


def store(project: Project, entries: Sequence[Entry]) -> None:
    exposed = set(Exposure.objects.filter(member__project=project).values_list("log", "member"))
    annotations = [
        entry.stored
        or Annotation(
            log_id=entry.log_id,
            member_id=entry.member.pk,
            locked=(entry.log_id, entry.member.pk) in exposed,
        )
        for entry in entries
    ]
    Annotation.objects.bulk_create(each for each in annotations if each.pk is None)
    Submission.objects.bulk_create(
        entry.as_submission(each) for each, entry in zip(annotations, entries, strict=True)
    )
    # Grouped, or PostgreSQL may walk back through all submissions for each annotation.
    history = Submission.objects.filter(annotation=OuterRef("pk")).values("annotation")
    latest = history.annotate(last=Max("pk")).values("last")
    for chunk in in_chunks([annotation.pk for annotation in annotations]):
        Annotation.objects.filter(pk__in=chunk).update(
            state=State.SUBMITTED, submission=Subquery(latest), claimed_until=None
        )
    marks = []
    for annotation, entry in zip(annotations, entries, strict=True):
        if entry.stored:
            annotation.marks.update(failure=False, revision=F("revision") + 1)
        marks += [
            Mark(annotation_id=annotation.pk, failure=True, revision=1, **mark.model_dump())
            for mark in entry.marks
        ]
    Mark.objects.bulk_create(
        marks,
        batch_size=1000,
        update_conflicts=True,
        unique_fields=["annotation", "step"],
        update_fields=["failure", *(set(labels.Mark.model_fields) - {"step"})],
    )
    votes_changed(sorted({entry.log_id for entry in entries}))
