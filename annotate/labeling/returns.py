"""Sending submitted work back to its author, who revises it still blind."""

from django.db import transaction

from annotate.labeling import blindness
from annotate.labeling.locks import lock_annotation
from annotate.labeling.models import Annotation, Return, State
from annotate.labeling.queries import open_returns
from annotate.projects import audit
from annotate.projects.access import require_unarchived
from annotate.projects.models import Member, Topic
from annotate.refusals import Conflict, Invalid


def return_annotation(
    reviewer: Member, annotation_id: int, comment: str, *, confirmed: bool = False
) -> Return:
    """The submitted version keeps its vote until its author submits again."""
    require_unarchived(reviewer.project)
    if not comment.strip():
        raise Invalid("comment", "Say what the author should look at again.")
    annotation = blindness.annotation_to_review(reviewer, annotation_id, confirmed=confirmed)
    with transaction.atomic():
        lock_annotation(annotation)
        if cause := why_not_returnable(annotation):
            raise Conflict(cause, code="not_returnable")
        annotation.state = State.REVISING
        annotation.save(update_fields=["state"])
        asked, new = Return.objects.get_or_create(
            submission=annotation.submission, reviewer=reviewer, comment=comment
        )
        if new:
            text = f"Returned the annotation of {annotation.log.name} by {annotation.member.name}."
            audit.record(Topic.ASSIGNMENT, reviewer.user, reviewer.project, text)
    return asked


def withdraw_return(reviewer: Member, annotation_id: int, *, confirmed: bool = False) -> None:
    """If its author has begun to revise, their text stays, and the revision is their own."""
    require_unarchived(reviewer.project)
    annotation = blindness.annotation_to_review(reviewer, annotation_id, confirmed=confirmed)
    with transaction.atomic():
        lock_annotation(annotation)
        if not open_returns(annotation).delete()[0]:
            return
        working = tuple(mark.as_value() for mark in annotation.marks.filter(failure=True))
        if annotation.submission and working == annotation.submission.as_values():
            annotation.state = State.SUBMITTED
            annotation.save(update_fields=["state"])
        text = f"Withdrew the return of {annotation.log.name} to {annotation.member.name}."
        audit.record(Topic.ASSIGNMENT, reviewer.user, reviewer.project, text)


def why_not_returnable(annotation: Annotation) -> str | None:
    if annotation.locked:
        return "Its author has seen this log's results, and can no longer revise it blind."
    if annotation.member.user_id is None:
        return "It came from a label sheet, and its author cannot sign in."
    if not annotation.member.may_label:
        return "Its author may not label at present, and so cannot revise it."
    if annotation.log.retired:
        return "This log is retired."
    return None
