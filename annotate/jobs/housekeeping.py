"""Deletes the rows that nothing will read again."""

from datetime import timedelta

from django.contrib.sessions.models import Session
from django.db import transaction
from django.db.models import Exists, ForeignObjectRel, OuterRef, Q, QuerySet
from django.db.models.functions import Now
from django.utils import timezone

from annotate.jobs.models import Heartbeat, Job, JobState

_DONE_KEPT = timedelta(days=7)
_FAILED_KEPT = timedelta(days=90)
_AT_ONCE = 500  # SQLite has one writer, and people are saving


def tidy() -> None:
    Session.objects.filter(expire_date__lt=timezone.now()).delete()
    Heartbeat.objects.filter(seen_at__lt=Now() - timedelta(days=1)).delete()
    spent, last = _spent_jobs(), 0
    while some := list(spent.filter(pk__gt=last).values_list("pk", flat=True)[:_AT_ONCE]):
        last = some[-1]
        with transaction.atomic():  # someone may be retrying one
            held = list(spent.filter(pk__in=some).select_for_update().values_list("pk", flat=True))
            Job.objects.filter(pk__in=held).delete()


def _spent_jobs() -> QuerySet[Job]:
    """An import, export or run reads its outcome from its job, for as long as it exists."""
    now = timezone.now()
    jobs = Job.objects.order_by("pk").filter(
        Q(state=JobState.DONE, finished_at__lt=now - _DONE_KEPT)
        | Q(state=JobState.FAILED, finished_at__lt=now - _FAILED_KEPT)
    )
    for relation in Job._meta.get_fields(include_hidden=True):
        if isinstance(relation, ForeignObjectRel) and relation.name != "dismissal":
            holders = relation.field.model._base_manager
            jobs = jobs.filter(~Exists(holders.filter(**{relation.field.name: OuterRef("pk")})))
    return jobs
