from collections import defaultdict
from collections.abc import Iterable

from django.db.models import Count, Q, QuerySet, Sum

from annotate.labeling.assignment import drafts_of, has_slot
from annotate.labeling.models import Annotation, State
from annotate.projects.models import Member, Project
from attribution import labels


def own_work(member: Member) -> QuerySet[Annotation]:
    marked = Count("marks", filter=Q(marks__failure=True))
    work = member.annotations.select_related("log").defer("log__details")
    return work.annotate(marked=marked).order_by("-pk")


def own_totals(member: Member) -> dict[str, float]:
    return member.annotations.aggregate(
        submitted=Count("submission"),
        revising=Count("pk", filter=Q(state=State.REVISING, locked=False)),
        seconds=Sum("active_seconds", default=0),
    )


def lost_slot(annotation: Annotation) -> bool:
    return annotation.state == State.DRAFT and not has_slot(annotation, annotation.log)


def has_open_draft(member: Member) -> bool:
    drafts = drafts_of(member).select_related("log")
    return not all(map(lost_slot, drafts))


def skips_in(project: Project) -> QuerySet[Annotation]:
    """A reason can say what its author made of the log, so show it only through `blindness`."""
    skipped = Annotation.objects.filter(log__project=project, state=State.SKIPPED)
    return skipped.select_related("member").order_by("pk")


def votes() -> QuerySet[Annotation]:
    """The annotations that count."""
    return Annotation.objects.filter(submission__isnull=False)


def votes_on(log_ids: Iterable[int]) -> defaultdict[int, list[labels.Annotation]]:
    """Everyone's submitted work, under pseudonyms. Show it only through `blindness`."""
    rows = votes().filter(log__in=log_ids).order_by("member")
    found = defaultdict(list)
    for log_id, who, marks in rows.values_list("log", "member__pseudonym", "submission__marks"):
        found[log_id].append(labels.Annotation(annotator=who, marks=marks))
    return found
