from collections import defaultdict
from collections.abc import Iterable

from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Sum
from django.db.models.functions import Length

from annotate.labeling import slots
from annotate.labeling.assignment import drafts_of
from annotate.labeling.models import (
    SUBMITTED,
    VOTE,
    Annotation,
    Return,
    State,
    Submission,
    returned,
)
from annotate.projects.models import Member, Project
from attribution import labels

_BY_PSEUDONYM = (Length("member__pseudonym"), "member__pseudonym")


def own_work(member: Member) -> QuerySet[Annotation]:
    marked = Count("marks", filter=Q(marks__failure=True))
    work = member.annotations.select_related("log").defer("log__details")
    return work.annotate(marked=marked, returned=returned()).order_by("-pk")


def own_totals(member: Member) -> dict[str, float]:
    return member.annotations.filter(trial=False).aggregate(
        submitted=Count("submission"),
        revising=Count("pk", filter=Q(state=State.REVISING, locked=False)),
        seconds=Sum("active_seconds", default=0),
    )


def has_open_draft(member: Member) -> bool:
    drafts = drafts_of(member).select_related("log")
    return any(slots.hindrance(draft, draft.log) is None for draft in drafts)


def open_returns(annotation: Annotation) -> QuerySet[Return]:
    """What reviewers have asked of the version that now counts."""
    if annotation.submission_id is None:
        return Return.objects.none()
    return Return.objects.filter(submission=annotation.submission_id)


def skips_in(project: Project) -> QuerySet[Annotation]:
    """A reason can say what its author made of the log, so show it only through `blindness`."""
    skipped = Annotation.objects.filter(log__project=project, state=State.SKIPPED)
    return skipped.select_related("member").order_by("pk")


def votes() -> QuerySet[Annotation]:
    """The annotations that count."""
    return Annotation.objects.filter(VOTE)


def left_out_labels(project: Project, **where: object) -> dict[str, int]:
    """The pseudonyms whose labels an admin has left out, and how many annotations that is."""
    theirs = Annotation.objects.filter(SUBMITTED, member__project=project, member__left_out=True)
    counts = theirs.filter(**where).values_list("member__pseudonym").annotate(Count("pk"))
    return dict(counts.order_by("member__pseudonym"))


def votes_on(log_ids: Iterable[int]) -> defaultdict[int, list[labels.Annotation]]:
    """Everyone's submitted work, under pseudonyms. Show it only through `blindness`."""
    rows = votes().filter(log__in=log_ids).order_by(*_BY_PSEUDONYM)
    found = defaultdict(list)
    for log_id, who, marks in rows.values_list("log", "member__pseudonym", "submission__marks"):
        found[log_id].append(labels.Annotation(annotator=who, marks=marks))
    return found


def readings_of(log_ids: Iterable[int]) -> defaultdict[int, list[labels.Reading]]:
    """How each of `votes_on` these logs came about."""
    requested = Exists(Submission.objects.filter(annotation=OuterRef("pk"), requested=True))
    rows = votes().filter(log__in=log_ids).annotate(requested=requested).order_by(*_BY_PSEUDONYM)
    found = defaultdict(list)
    for log_id, who, version, asked in rows.values_list(
        "log", "member__pseudonym", "submission__guidelines_version", "requested"
    ):
        found[log_id].append(
            labels.Reading(annotator=who, guidelines_version=version, revised_on_request=asked)
        )
    return found
