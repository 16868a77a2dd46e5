"""Finds the jobs that no message will start: delayed, retried, orphaned or never announced."""

from django.utils import timezone

from annotate.jobs import broker, queries, running
from annotate.jobs.locking import free_of
from annotate.jobs.models import Job, JobState
from annotate.jobs.registry import Queue
from annotate.jobs.services import WAKE_AGAIN_AFTER

_BATCH = 200


def sweep() -> None:
    running.reclaim_lapsed()
    now = timezone.now()
    waiting = Job.objects.filter(state=JobState.QUEUED, wake_at__lte=now)
    if woken := [job.pk for job in waiting.order_by("wake_at")[:_BATCH] if broker.wake(job)]:
        with free_of(waiting.filter(pk__in=woken)) as announced:
            announced.update(wake_at=now + WAKE_AGAIN_AFTER)


def call_for_work(queue: Queue, threads: int) -> None:
    """A job's message may lie with a busy worker while this one idles, so send it again."""
    if (idle := threads - running.busy_threads(queue)) > 0:
        for job in queries.waiting_on(queue).order_by("due_at")[:idle]:
            # Workers take messages in turn, so one of two may well come here.
            broker.wake(job)
            broker.wake(job)
