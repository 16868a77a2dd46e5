"""Holding a job while it runs. A run that has lost its job to another may change nothing more."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

from django.db import DEFAULT_DB_ALIAS, Error, connection, connections
from django.db.models import QuerySet
from django.utils import timezone

from annotate.jobs.models import Job, JobState

LEASE = timedelta(seconds=45)
_HEARTBEAT_SECONDS = 1
_WRITES = ("INSERT", "UPDATE", "DELETE")


class Interrupted(Exception):
    pass


def held(job: Job) -> QuerySet[Job]:
    return Job.objects.filter(pk=job.pk, state=JobState.RUNNING, attempts=job.attempts)


@contextmanager
def kept(job: Job) -> Iterator[threading.Event]:
    """Renews the lease and stores the progress. The event is set once the job is lost."""
    ended, lost = threading.Event(), threading.Event()
    handlers = connections[DEFAULT_DB_ALIAS]

    def beat() -> None:
        while not ended.wait(_HEARTBEAT_SECONDS):
            try:
                lease = timezone.now() + LEASE
                if not held(job).update(leased_until=lease, progress=job.progress):
                    lost.set()
            except Error:  # it costs one beat, not the job
                connection.close()
                # The handler's has gone too, and it may be waiting for a reply that is paid for.
                handlers.health_check_done = False
        connection.close()

    threading.Thread(target=beat, name=f"heartbeat-{job.pk}", daemon=True).start()
    try:
        with connection.execute_wrapper(_fence(job)):
            yield lost
    finally:
        ended.set()


def _fence(job: Job) -> Callable[..., Any]:
    """A worker that wakes from a long pause would write before its next heartbeat."""
    # Straight to the driver, since the ORM would take longer than most of the writes do.
    still_held = (
        f"SELECT 1 FROM {Job._meta.db_table} "
        f"WHERE id = {job.pk:d} AND state = '{JobState.RUNNING}' AND attempts = {job.attempts:d}"
    )

    def fenced(execute: Callable[..., Any], sql: str, *rest: Any) -> Any:
        if isinstance(sql, str) and sql.lstrip()[:6].upper() in _WRITES:
            with connection.wrap_database_errors:
                if not connection.connection.execute(still_held).fetchall():
                    raise Interrupted
        return execute(sql, *rest)

    return fenced
