"""Finds the jobs that no message will start: delayed, retried, orphaned or never announced."""

from django.utils import timezone

from annotate.jobs import broker, running
from annotate.jobs.models import Job, JobState
from annotate.jobs.services import WAKE_AGAIN_AFTER

_BATCH = 200


def sweep() -> None:
    running.reclaim_lapsed()
    now = timezone.now()
    waiting = Job.objects.filter(state=JobState.QUEUED, wake_at__lte=now)
    woken = [job.pk for job in waiting.order_by("wake_at")[:_BATCH] if broker.wake(job)]
    waiting.filter(pk__in=woken).update(wake_at=now + WAKE_AGAIN_AFTER)
