"""How fast annotations arrive, and when the last one will."""

from datetime import UTC, date, datetime, time, timedelta
from math import ceil

from django.db.models import Count, DateField, Exists, OuterRef, QuerySet
from django.db.models.functions import Cast
from django.utils import timezone

from annotate.labeling.models import Submission
from annotate.projects.models import Project
from attribution.values import Value

_DAYS_SHOWN = 28
_DAYS_AVERAGED = 14
_QUIET_DAYS = 7
_FEWEST_SUBMISSIONS = 5
_FURTHEST_YEARS = 10


class PaceDay(Value):
    day: date
    submissions: int


class Pace(Value):
    per_day: float | None
    reason: str | None
    """Why there is no pace."""
    submissions: int
    days: int
    """The pace rests on `submissions` in the last `days` days, today included."""
    recent: list[PaceDay]


class Finish(Value):
    day: date | None = None
    reason: str | None = None


def pace_of(project: Project) -> Pace:
    today = timezone.now().date()
    shown = [today - timedelta(days=ago) for ago in reversed(range(_DAYS_SHOWN))]
    start = datetime.combine(shown[0], time(), UTC)
    firsts = _first_submissions(project)
    # On SQLite, TruncDate would call Python once a row.
    by_day = firsts.filter(created_at__gte=start).values_list(Cast("created_at", DateField()))
    counts = dict(by_day.annotate(Count("pk")).order_by())
    began = shown[0] if firsts.filter(created_at__lt=start).exists() else min(counts, default=None)
    averaged = [counts.get(day, 0) for day in shown[-_DAYS_AVERAGED:] if began and day >= began]
    reason = _why_no_pace(project, averaged)
    return Pace(
        per_day=None if reason else sum(averaged) / len(averaged),
        reason=reason,
        submissions=sum(averaged),
        days=len(averaged),
        recent=[PaceDay(day=day, submissions=counts.get(day, 0)) for day in shown],
    )


def finish_of(pace: Pace, left: int, *, short_handed: bool) -> Finish:
    if not left:
        return Finish(reason="No annotations are left to make.")
    if short_handed:
        return Finish(reason="The study cannot finish with the people that it has.")
    if pace.per_day is None:
        return Finish(reason=pace.reason)
    days = ceil(left * pace.days / pace.submissions)
    if days > 365 * _FURTHEST_YEARS:
        return Finish(reason=f"At this pace it is more than {_FURTHEST_YEARS} years away.")
    return Finish(day=pace.recent[-1].day + timedelta(days=days))


def _first_submissions(project: Project) -> QuerySet[Submission]:
    earlier = Submission.objects.filter(annotation=OuterRef("annotation"), pk__lt=OuterRef("pk"))
    return Submission.objects.filter(
        ~Exists(earlier),
        imported=False,
        annotation__trial=False,
        annotation__member__project=project,
        annotation__member__left_out=False,
    )


def _why_no_pace(project: Project, averaged: list[int]) -> str | None:
    if project.paused or project.archived:
        return f"The project is {project.state}."
    if not averaged:
        return "Nothing has been submitted here yet."
    if not any(averaged[-_QUIET_DAYS:]):
        return f"Nothing has been submitted in the last {_QUIET_DAYS} days."
    if sum(averaged) < _FEWEST_SUBMISSIONS:
        return f"It takes {_FEWEST_SUBMISSIONS} recent submissions to tell, and there are too few."
    return None
