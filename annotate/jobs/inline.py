"""A command runs its own jobs, whether or not a server is up."""

import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

from annotate.jobs import registry, running
from annotate.jobs.models import UNFINISHED, Job, JobState
from annotate.jobs.services import taker
from annotate.refusals import Refusal


@contextmanager
def own_jobs(watch: running.Progress | None = None) -> Iterator[None]:
    """Finish the jobs started in this block, and those that they start, before leaving it.

    Jobs that would call a model are dropped: a command spends money only when it is told to.
    """
    pending: deque[Job] = deque()

    def take(job: Job) -> None:
        if registry.kind(job.kind).queue is registry.Queue.MODELS:
            job.delete()
        else:
            pending.append(job)

    token = taker.set(take)
    try:
        yield
        while pending:
            _finish(pending.popleft(), watch)
    finally:
        taker.reset(token)


def _finish(job: Job, watch: running.Progress | None) -> None:
    stored = Job.objects.filter(pk=job.pk)
    # A server's worker may have got there first, or folded the job into an earlier twin.
    twins = Job.objects.filter(key=job.key, pk__lte=job.pk)
    while twins.filter(state__in=UNFINISHED).exists():
        next_up = twins.filter(state=JobState.QUEUED).order_by("pk").first()
        if next_up is None or not running.run(next_up.pk, watch, early=True):
            running.reclaim_lapsed()
            time.sleep(0.1)
    if failed := stored.filter(state=JobState.FAILED).first():
        raise Refusal(failed.error)
