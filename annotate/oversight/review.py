"""One author's submitted versions of one log: never their working marks, and no peer's."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Literal

from annotate.labeling import blindness
from annotate.labeling.returns import why_not_returnable
from annotate.logs.models import Log
from annotate.oversight import submitted
from annotate.oversight.sight import Who, submitted_work, who
from annotate.projects.models import Member
from annotate.refusals import NotFound
from attribution import labels
from attribution.values import Value


class SubmittedMark(labels.Mark):
    """A mark as it stood when it was submitted."""


class FieldChange(Value):
    field: str
    before: str | bool
    after: str | bool


class MarkChange(Value):
    step: int
    kind: Literal["marked", "unmarked", "edited"]
    fields: list[FieldChange] = []


class ReturnComment(Value):
    reviewer: Who
    comment: str
    created_at: datetime


class SubmittedVersion(Value):
    number: int
    created_at: datetime
    imported: bool
    revised_on_request: bool
    guidelines_version: int | None
    marks: list[SubmittedMark]
    changes: list[MarkChange] | None
    """From the version before. Null for the first."""
    returns: list[ReturnComment]


class AnnotationReview(submitted.SubmittedAnnotation):
    versions: list[SubmittedVersion]
    """Oldest first. The last is the one that counts."""
    not_returnable: str | None
    """Why it cannot be returned."""


def log_under_review(reviewer: Member, annotation_id: int) -> Log:
    """So that a page can ask before it reveals anything."""
    if found := submitted_work(reviewer).filter(pk=annotation_id).first():
        return found.log
    raise NotFound("The project has no such submitted annotation.")


def review_of(reviewer: Member, annotation_id: int, *, confirmed: bool = False) -> AnnotationReview:
    annotation = blindness.annotation_to_review(reviewer, annotation_id, confirmed=confirmed)
    versions: list[SubmittedVersion] = []
    for submission in annotation.history.prefetch_related("returns__reviewer"):
        marks = [SubmittedMark(**mark) for mark in submission.marks]
        comments = [
            ReturnComment(
                reviewer=who(reviewer, each.reviewer),
                comment=each.comment,
                created_at=each.created_at,
            )
            for each in submission.returns.all()
        ]
        versions.append(
            SubmittedVersion(
                number=len(versions) + 1,
                created_at=submission.created_at,
                imported=submission.imported,
                revised_on_request=submission.requested,
                guidelines_version=submission.local_guidelines,
                marks=marks,
                changes=list(_changes(versions[-1].marks, marks)) if versions else None,
                returns=comments,
            )
        )
    [summary] = submitted.describe(reviewer, [annotation])
    return AnnotationReview(
        **dict(summary), versions=versions, not_returnable=why_not_returnable(annotation)
    )


def _changes(old: Sequence[labels.Mark], new: Sequence[labels.Mark]) -> Iterator[MarkChange]:
    before, after = ({mark.step: mark.model_dump() for mark in marks} for marks in (old, new))
    for step in sorted(before | after):
        if step not in before:
            yield MarkChange(step=step, kind="marked")
        elif step not in after:
            yield MarkChange(step=step, kind="unmarked")
        elif fields := [
            FieldChange(field=name, before=value, after=after[step][name])
            for name, value in before[step].items()
            if value != after[step][name]
        ]:
            yield MarkChange(step=step, kind="edited", fields=fields)
