"""Running one job: claim it, keep its lease alive, and record how it ended."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta

from django.db import Error, IntegrityError, connection, transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from annotate.jobs import registry
from annotate.jobs.models import Job, JobState
from annotate.refusals import Refusal

Progress = Callable[[float], None]

LEASE = timedelta(seconds=45)
MAX_ATTEMPTS = 3
_HEARTBEAT_SECONDS = 1
_RETRY_AFTER = timedelta(seconds=20)

stopping = threading.Event()
"""Asks long jobs to hand themselves back at their next progress report."""

logger = logging.getLogger(__name__)
_under_way: set[Job] = set()


class TryLater(Exception):
    """A fault that may pass, with a message that is fit for users."""


class _Interrupted(Exception):
    pass


def run(job_id: int, watch: Progress | None = None, *, early: bool = False) -> bool:
    """Run a job unless it is done or someone else has it. Says whether it ran."""
    job = None if stopping.is_set() else _claim(job_id, early)
    if job is None:
        return False
    _under_way.add(job)
    try:
        with _heartbeat(job, watch) as progress:
            result = registry.kind(job.kind).handler(progress, **job.arguments)
    except (_Interrupted, KeyboardInterrupt) as interruption:
        _hand_back(job)
        if isinstance(interruption, KeyboardInterrupt):
            raise
    except Refusal as refusal:
        _fail(job, refusal.message)
    except TryLater as fault:
        _retry(job, str(fault))
    except Exception as error:
        logger.exception("Job %s (%s) failed", job.pk, job.kind)
        cause = error.strerror if isinstance(error, OSError) else None
        _retry(job, f"{cause or 'An unexpected fault'}. The server's log has the details.")
    else:
        _finish(job, result)
    finally:
        _under_way.discard(job)
    return True


def busy() -> bool:
    return bool(_under_way)


def busy_threads(queue: registry.Queue) -> int:
    """In this process."""
    kinds = registry.names_on(queue)
    return sum(job.kind in kinds for job in list(_under_way))


def abandon() -> None:
    """Queue this process's jobs again. Call it only on the way out."""
    for job in list(_under_way):
        _hand_back(job)


def reclaim_lapsed() -> None:
    """Take jobs back from workers that died."""
    now = timezone.now()
    lapsed = Job.objects.filter(state=JobState.RUNNING, leased_until__lt=now)
    if lapsed.exists():
        lapsed.filter(attempts__lt=MAX_ATTEMPTS).update(state=JobState.QUEUED, wake_at=now)
        for job in lapsed.filter(attempts__gte=MAX_ATTEMPTS):
            _fail(job, f"Its worker stopped before it finished, {MAX_ATTEMPTS} times.")


def _claim(job_id: int, early: bool) -> Job | None:
    queued = Job.objects.filter(state=JobState.QUEUED)
    # A repeated message must not cut the pause before a retry short.
    ready = queued if early else queued.filter(Q(attempts=0) | Q(due_at__lte=timezone.now()))
    try:
        with transaction.atomic():
            if not ready.filter(pk=job_id).update(
                state=JobState.RUNNING,
                attempts=F("attempts") + 1,
                leased_until=timezone.now() + LEASE,
            ):
                return None
    except IntegrityError:  # the same work is under way; this one follows it
        queued.filter(pk=job_id).update(wake_at=timezone.now())
        return None
    job = Job.objects.get(pk=job_id)
    # What caused these twins is committed, so this run will see it. Folding them when they
    # are queued instead would lose a change that commits just after this job has read.
    if job.attempts == 1:  # otherwise they keep their own, full set of attempts
        queued.filter(key=job.key, pk__gt=job.pk).delete()
    return job


def _held(job: Job) -> QuerySet[Job]:
    return Job.objects.filter(pk=job.pk, state=JobState.RUNNING, attempts=job.attempts)


def _hand_back(job: Job) -> None:
    _held(job).update(state=JobState.QUEUED, attempts=F("attempts") - 1, wake_at=timezone.now())


def _finish(job: Job, result: object) -> None:
    if registry.kind(job.kind).keep:
        now = timezone.now()
        _held(job).update(state=JobState.DONE, finished_at=now, result=result, progress=1, error="")
    else:
        _held(job).delete()


def _fail(job: Job, error: str) -> None:
    with transaction.atomic():
        failed = _held(job).update(state=JobState.FAILED, finished_at=timezone.now(), error=error)
        if failed and (on_failure := registry.on_failure(job.kind)):
            on_failure(error, **job.arguments)


def _retry(job: Job, error: str) -> None:
    if job.attempts >= MAX_ATTEMPTS:
        _fail(job, error)
    else:
        due_at = timezone.now() + _RETRY_AFTER * job.attempts**2
        _held(job).update(state=JobState.QUEUED, error=error, due_at=due_at, wake_at=due_at)


@contextmanager
def _heartbeat(job: Job, watch: Progress | None) -> Iterator[Progress]:
    ended, lost = threading.Event(), threading.Event()

    def beat() -> None:
        while not ended.wait(_HEARTBEAT_SECONDS):
            with suppress(Error):  # a busy database costs one beat, not the job
                lease = timezone.now() + LEASE
                if not _held(job).update(leased_until=lease, progress=job.progress):
                    lost.set()
        connection.close()

    def progress(fraction: float) -> None:
        if stopping.is_set() or lost.is_set():
            raise _Interrupted
        job.progress = fraction
        if watch:
            watch(fraction)

    threading.Thread(target=beat, name=f"heartbeat-{job.pk}", daemon=True).start()
    try:
        yield progress
    finally:
        ended.set()
