"""Starting jobs."""

import hashlib
from collections.abc import Callable
from contextvars import ContextVar
from datetime import timedelta
from typing import Any

import orjson
from django.db import transaction
from django.utils import timezone

from annotate.jobs.models import Job

WAKE_AGAIN_AFTER = timedelta(seconds=15)

taker: ContextVar[Callable[[Job], None] | None] = ContextVar("taker", default=None)
"""Set while a command runs the jobs that it starts, in place of the workers."""


def enqueue(kind: str, *, delay: float = 0, **arguments: Any) -> Job:
    """Store a job in the transaction that causes it.

    Queued jobs with the same kind and arguments run as one, so a delay limits how often one runs.
    """
    take = taker.get()
    due_at = timezone.now() + timedelta(seconds=delay)
    job = Job(
        kind=kind,
        arguments=arguments,
        key=hashlib.sha256(
            orjson.dumps([kind, arguments], option=orjson.OPT_SORT_KEYS)
        ).hexdigest(),
        due_at=due_at,
        wake_at=due_at if delay and not take else due_at + WAKE_AGAIN_AFTER,
    )
    if take:
        with transaction.atomic():  # so that no idle worker finds a job that the command drops
            job.save()
            take(job)
        return job
    job.save()
    if not delay:
        transaction.on_commit(lambda: _wake(job))
    return job


def _wake(job: Job) -> None:
    from annotate.jobs import broker  # Celery is slow to import, and commands do without it

    broker.wake(job)
