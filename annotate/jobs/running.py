"""Running one job: claim it, keep its lease alive, and record how it ended."""

import logging
import threading
import time
from collections.abc import Callable
from datetime import timedelta
from functools import partial

from django.db import Error, IntegrityError, connection, transaction
from django.db.models import F, Q
from django.db.models.functions import Now
from django.utils import timezone

from annotate.jobs import leases, outages, registry
from annotate.jobs.leases import LEASE, Interrupted, held
from annotate.jobs.locking import free_of
from annotate.jobs.models import Job, JobState
from annotate.refusals import Refusal
from attribution.formats import clean_text

Progress = Callable[[float], None]

MAX_ATTEMPTS = 3
_RETRY_AFTER = timedelta(seconds=20)
_RECORD_AGAIN_SECONDS = 0.5

stopping = threading.Event()
"""Asks long jobs to hand themselves back at their next progress report."""

logger = logging.getLogger(__name__)
_under_way: set[Job] = set()


class TryLater(Exception):
    """A fault that may pass, with a message that is fit for users."""


def run(job_id: int, watch: Progress | None = None, *, early: bool = False) -> bool:
    """Run a job unless it is done or someone else has it. Says whether it ran."""
    job = None if stopping.is_set() else _claim(job_id, early)
    if job is None:
        return False
    _under_way.add(job)
    try:
        _record(_attempt(job, watch))
    except KeyboardInterrupt:
        _hand_back(job)
        raise
    finally:
        _under_way.discard(job)
    return True


def _attempt(job: Job, watch: Progress | None) -> Callable[[], None]:
    """Gives the call that stores how it ended."""

    def progress(fraction: float) -> None:
        if stopping.is_set() or lost.is_set():
            raise Interrupted
        job.progress = fraction
        if watch:
            watch(fraction)

    try:
        with leases.kept(job) as lost:
            result = registry.kind(job.kind).handler(progress, **job.arguments)
    except Interrupted:
        return partial(_hand_back, job)
    except TryLater as fault:  # first, since a storage fault is a refusal too
        return partial(_retry, job, str(fault))
    except Refusal as refusal:
        return partial(_fail, job, refusal.message)
    except Exception as error:
        logger.exception("Job %s (%s) failed", job.pk, job.kind)
        cause = error.strerror if isinstance(error, OSError) else outages.cause_of(error)
        message = f"{cause or 'An unexpected fault'}. The server's log has the details."
        return partial(_retry, job, message)
    return partial(_finish, job, result)


def _record(ending: Callable[[], None]) -> None:
    """It outwaits a restart of the database, so that finished work is not done again."""
    deadline = time.monotonic() + LEASE.total_seconds()  # the sweeper then takes the job back
    while True:
        try:
            return ending()
        except Error as error:
            passing = outages.cause_of(error) and not connection.in_atomic_block
            if not passing or time.monotonic() > deadline:
                raise
            connection.close()
            time.sleep(_RECORD_AGAIN_SECONDS)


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
    lapsed = Job.objects.filter(state=JobState.RUNNING, leased_until__lt=Now())
    if lapsed.exists():
        with free_of(lapsed.filter(attempts__lt=MAX_ATTEMPTS)) as orphans:
            orphans.update(state=JobState.QUEUED, wake_at=now)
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
                claims=F("claims") + 1,
                leased_until=Now() + LEASE,
            ):
                return None
            job = Job.objects.get(pk=job_id)
            # What caused these twins is committed, so this run will see it. Folding them when
            # they are queued instead would lose a change that commits just after this job has read.
            if job.attempts == 1:  # otherwise they keep their own, full set of attempts
                with free_of(queued.filter(key=job.key, pk__gt=job.pk)) as twins:
                    twins.delete()
    except IntegrityError:  # the same work is under way; this one follows it
        queued.filter(pk=job_id).update(wake_at=timezone.now())
        return None
    return job


def _hand_back(job: Job) -> None:
    held(job).update(state=JobState.QUEUED, attempts=F("attempts") - 1, wake_at=timezone.now())


def _finish(job: Job, result: object) -> None:
    if registry.kind(job.kind).keep:
        now = timezone.now()
        held(job).update(state=JobState.DONE, finished_at=now, result=result, progress=1, error="")
    else:
        held(job).delete()


def _fail(job: Job, error: str) -> None:
    error = clean_text(error)
    with transaction.atomic():
        failed = held(job).update(state=JobState.FAILED, finished_at=timezone.now(), error=error)
        if failed and (on_failure := registry.kind(job.kind).on_failure):
            try:
                with transaction.atomic():
                    on_failure(error, **job.arguments)
            except Exception as fault:
                if outages.cause_of(fault):
                    raise
                # Undoing the failure would leave the job running for ever.
                logger.exception("Job %s (%s) could not be cleared up after", job.pk, job.kind)


def _retry(job: Job, error: str) -> None:
    if job.attempts >= MAX_ATTEMPTS:
        _fail(job, error)
    else:
        due_at = timezone.now() + _RETRY_AFTER * job.attempts**2
        error = clean_text(error)
        held(job).update(state=JobState.QUEUED, error=error, due_at=due_at, wake_at=due_at)
