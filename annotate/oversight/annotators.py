"""Each person's work in totals, which name no log."""

from collections import defaultdict
from datetime import datetime
from statistics import median
from typing import Any

from django.db.models import Aggregate, Avg, Count, Exists, Max, OuterRef, Q, QuerySet, Sum
from django.utils import timezone

from annotate.labeling import slots
from annotate.labeling.models import Annotation, Return, State, Submission
from annotate.oversight import dating, pasting, signs
from annotate.oversight.sight import Who, safe_to_total, submitted_work, who
from annotate.projects.access import Needs, require
from annotate.projects.models import Member, Screening
from annotate.projects.queries import member_of
from attribution.values import Value

KIND = "oversight.annotators"


class SignCount(Value):
    annotations: int
    measured: int
    """The others were imported or have no recorded activity, which is no sign."""


class Annotator(dating.Dating, Who):
    screened: bool
    suspended: bool
    removed: bool
    left_out: bool
    cap: int | None
    submitted: int = 0
    """Here. Those from label sheets are counted apart, as `imported`."""
    imported: int = 0
    held: int = 0
    skipped: int = 0
    returned: int = 0
    """Those that were ever returned, answered or not."""
    active_seconds: float = 0
    """With skipped and unsubmitted work, and without trials."""
    trial_seconds: float | None = 0
    """For admins only, since screening shows it to reviewers beside a name."""
    median_seconds: float | None
    marks_per_log: float | None = None
    marks_rest_on: int = 0
    """Their annotations, without those of logs that the caller could still label or revise."""
    last_active: datetime | None
    speed: SignCount
    unread: SignCount
    same_text: pasting.SameText


class Everyone(dating.Dating):
    annotators: list[Annotator]


def annotators_of(viewer: Member) -> Everyone:
    """Each viewer has a count of their own, since it leaves out what they could still label."""
    require(viewer, Needs.REVIEWER)
    found = dating.latest(
        viewer.project,
        KIND,
        Everyone,
        lambda: count(viewer),
        viewer_id=viewer.pk,
        sight=sight_of(viewer),
    )
    people = viewer.project.members.in_bulk()
    dated = found.model_dump(exclude={"annotators"})
    rows = [e.model_copy(update=dated | _standing(viewer, people[e.id])) for e in found.annotators]
    return found.model_copy(update={"annotators": rows})


def sight_of(viewer: Member) -> list[object]:
    """What a count made for them depends on, and must not outlast."""
    return [viewer.role, viewer.screened]


def count(viewer: Member) -> Everyone:
    """Those who may label, or have. Admins also get the candidates who have begun a trial."""
    work = Annotation.objects.filter(member=OuterRef("pk"))
    worked = Exists(work if viewer.is_admin else work.filter(trial=False))
    screened = ~Q(screening=Screening.PENDING) & Q(removed=False)
    members = list(viewer.project.members.filter(screened | worked).order_by("pk"))
    return Everyone(as_of=timezone.now(), annotators=_annotators(viewer, members))


def annotator_of(viewer: Member, member_id: int) -> Annotator:
    return _annotators(viewer, [member_of(viewer.project, member_id)])[0]


def _annotators(viewer: Member, members: list[Member]) -> list[Annotator]:
    as_of = timezone.now()
    submitted = submitted_work(viewer).filter(member__in=members)
    totalled = safe_to_total(viewer, submitted)
    totals = _totals(members, submitted, totalled)
    texts = pasting.texts_by_member(totalled)
    times = defaultdict(list)
    for member_id, seconds in submitted.filter(signs.TIMED).values_list("member", "active_seconds"):
        times[member_id].append(seconds)
    return [
        _annotator(viewer, each, totals[each.pk] | {"as_of": as_of}, times[each.pk], texts[each.pk])
        for each in members
    ]


def _totals(
    members: list[Member], submitted: QuerySet[Annotation], totalled: QuerySet[Annotation]
) -> defaultdict[int, dict[str, Any]]:
    totals: defaultdict[int, dict[str, Any]] = defaultdict(dict)

    def add(rows: QuerySet[Any], author: str = "member", **sums: Aggregate) -> None:
        theirs = rows.filter(**{f"{author}__in": members}).order_by()
        for row in theirs.values(author).annotate(**sums):
            totals[row.pop(author)] |= row

    add(
        Annotation.objects.all(),
        skipped=Count("pk", filter=Q(state=State.SKIPPED)),
        seconds=Sum("active_seconds", filter=Q(trial=False), default=0),
        trial_seconds=Sum("active_seconds", filter=Q(trial=True), default=0),
        last_timed=Max("timed_until", filter=Q(active_seconds__gt=0)),
    )
    add(
        submitted,
        submitted=Count("pk", filter=Q(submission__imported=False)),
        imported=Count("pk", filter=Q(submission__imported=True)),
        fast=Count("pk", filter=signs.TOO_FAST),
        tracked=Count("pk", filter=signs.TRACKED),
        unread=Count("pk", filter=signs.LARGELY_UNREAD),
    )
    add(
        totalled,
        marks_per_log=Avg(signs.ListLength("submission__marks")),
        marks_rest_on=Count("pk"),
    )
    add(slots.live_claims(), held=Count("pk"))
    add(
        Submission.objects.filter(imported=False), "annotation__member", last_sent=Max("created_at")
    )
    add(
        Return.objects.all(),
        "submission__annotation__member",
        returned=Count("submission__annotation", distinct=True),
    )
    return totals


def _standing(viewer: Member, member: Member) -> dict[str, Any]:
    facts = ("screened", "suspended", "removed", "left_out", "cap")
    return who(viewer, member).model_dump() | {name: getattr(member, name) for name in facts}


def _annotator(
    viewer: Member, member: Member, totals: dict[str, Any], times: list[float], texts: pasting.Texts
) -> Annotator:
    moments = [totals.pop(name, None) for name in ("last_timed", "last_sent")]
    speed = SignCount(annotations=totals.pop("fast", 0), measured=len(times))
    unread = SignCount(annotations=totals.pop("unread", 0), measured=totals.pop("tracked", 0))
    if not viewer.is_admin:
        totals["trial_seconds"] = None
    return Annotator(
        **_standing(viewer, member),
        active_seconds=totals.pop("seconds", 0),
        median_seconds=median(times) if times else None,
        last_active=max(filter(None, moments), default=None),
        speed=speed,
        unread=unread,
        same_text=texts.sign(),
        **totals,
    )
