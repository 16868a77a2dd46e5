"""Lists of submitted annotations. They say how each was made, and nothing of its marks."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any, Literal

from django.db.models import BooleanField, Case, OuterRef, Q, QuerySet, Subquery, When

from annotate.labeling.models import Annotation, Return, returned
from annotate.labeling.returns import why_not_returnable
from annotate.oversight import pasting, signs
from annotate.oversight.sight import Who, knows, safe_to_total, submitted_work, who
from annotate.projects.models import Member
from attribution.values import Value

Sign = Literal["speed", "unread", "same_text"]


class SubmittedAnnotation(Value):
    id: int
    log: str
    annotator: Who
    submitted_at: datetime
    imported: bool
    guidelines_version: int | None
    returned: bool
    """Whether a request to revise it is unanswered."""
    active_seconds: float | None
    """Null when it was not measured, like `steps_read`."""
    steps_read: int | None
    steps: int
    signs: list[Sign]
    """`same_text` appears only on a log whose results the caller has seen."""


class WaitingReturn(Value):
    """The comment can say what was marked, so only a review shows it."""

    id: int
    """The annotation's."""
    log: str
    annotator: Who
    returned_at: datetime
    obstacle: str | None
    """Why its author cannot answer."""


def search(
    viewer: Member, *, member: int | None = None, log: str = "", hasty: bool = False
) -> QuerySet[Annotation]:
    """Newest first. `hasty` keeps those with a sign of speed or of unread steps."""
    work = submitted_work(viewer).only("pk").order_by("-submission_id")
    if member is not None:
        work = work.filter(member__in=viewer.project.members.filter(pk=member))
    if log:
        work = work.filter(log__name=log)
    return work.filter(signs.TOO_FAST | signs.LARGELY_UNREAD) if hasty else work


def describe(viewer: Member, annotations: Iterable[Annotation]) -> list[SubmittedAnnotation]:
    """One page of a `search`."""
    conditions = {
        "timed": signs.TIMED,
        "tracked": signs.TRACKED,
        "speed": signs.TOO_FAST,
        "unread": signs.LARGELY_UNREAD,
        "known": knows(viewer),
    }
    work = submitted_work(viewer)
    rows: list[Any] = list(
        _with_names(work.filter(pk__in=[each.pk for each in annotations]))
        .select_related("submission")
        .annotate(returned=returned(), **{name: _holds(each) for name, each in conditions.items()})
        .order_by("-submission_id")
    )
    authors = {row.member_id for row in rows if row.known}
    texts = pasting.texts_by_member(safe_to_total(viewer, work.filter(member__in=authors)))
    return [_described(viewer, row, texts[row.member_id]) for row in rows]


def waiting(viewer: Member) -> QuerySet[Annotation]:
    """Those that have waited longest come first."""
    asked = Return.objects.filter(submission=OuterRef("submission")).values("created_at")[:1]
    work = submitted_work(viewer).filter(submission__in=Return.objects.values("submission"))
    return _with_names(work).annotate(returned_at=Subquery(asked)).order_by("returned_at", "pk")


def describe_waiting(viewer: Member, annotations: Iterable[Any]) -> list[WaitingReturn]:
    """One page of those `waiting`."""
    return [
        WaitingReturn(
            id=each.pk,
            log=each.log.name,
            annotator=who(viewer, each.member),
            returned_at=each.returned_at,
            obstacle=why_not_returnable(each),
        )
        for each in annotations
    ]


def _with_names(work: QuerySet[Annotation]) -> QuerySet[Annotation]:
    return work.select_related("member", "log").defer("log__task", "log__details")


def _holds(condition: Q) -> Case:
    return Case(When(condition, then=True), default=False, output_field=BooleanField())


def _described(viewer: Member, row: Any, texts: pasting.Texts) -> SubmittedAnnotation:
    found: dict[Sign, bool] = {
        "speed": row.speed,
        "unread": row.unread,
        "same_text": row.known and texts.pasted_in(row.submission.marks),
    }
    return SubmittedAnnotation(
        id=row.pk,
        log=row.log.name,
        annotator=who(viewer, row.member),
        submitted_at=row.submission.created_at,
        imported=row.submission.imported,
        guidelines_version=row.submission.local_guidelines,
        returned=row.returned,
        active_seconds=row.active_seconds if row.timed else None,
        steps_read=len(row.read) if row.tracked else None,
        steps=row.log.step_count,
        signs=[sign for sign, shown in found.items() if shown],
    )
