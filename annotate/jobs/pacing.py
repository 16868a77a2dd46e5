"""Work that reads a whole project rests between runs, so that it never takes a worker over."""

from datetime import datetime, timedelta

from django.utils import timezone

from annotate.jobs.models import Job, JobState

_REST_A_SECOND = 3
_BRIEF_SECONDS = 1
_PAUSE_AFTER_FAILURE = timedelta(minutes=1)


def just_failed(job: Job) -> bool:
    """Its reader sees the failure for a while, instead of starting it again with every look."""
    if job.state != JobState.FAILED or job.finished_at is None:
        return False
    return timezone.now() - job.finished_at <= _PAUSE_AFTER_FAILURE


def rest_left(last: Job | None, began: datetime | None) -> float:
    """Seconds until it may run again, given the last job and when that began its work."""
    if last is None or last.finished_at is None or began is None or began < last.created_at:
        return 0
    took = (last.finished_at - began).total_seconds()
    rested = (timezone.now() - last.finished_at).total_seconds()
    return max(0, took * _REST_A_SECOND - rested) if took > _BRIEF_SECONDS else 0
