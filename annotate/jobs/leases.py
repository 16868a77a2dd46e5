"""Holding a job while it runs. A run that has lost its job to another may change nothing more."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import timedelta
from typing import Any

from django.db import DEFAULT_DB_ALIAS, Error, connection, connections
from django.db.models import QuerySet
from django.db.models.functions import Now

from annotate.jobs.models import Job, JobState

LEASE = timedelta(seconds=45)
_HEARTBEAT_SECONDS = 1
_WRITES = ("INSERT", "UPDATE", "DELETE")

_running: ContextVar[Job | None] = ContextVar("running", default=None)


class Interrupted(Exception):
    pass


def held(job: Job) -> QuerySet[Job]:
    return Job.objects.filter(pk=job.pk, state=JobState.RUNNING, claims=job.claims)


@contextmanager
def kept(job: Job) -> Iterator[threading.Event]:
    """Renews the lease and stores the progress. The event is set once the job is lost."""
    ended, lost = threading.Event(), threading.Event()
    handlers = connections[DEFAULT_DB_ALIAS]

    def beat() -> None:
        while not ended.wait(_HEARTBEAT_SECONDS):
            try:
                if not held(job).update(leased_until=Now() + LEASE, progress=job.progress):
                    lost.set()
            except Error:  # it costs one beat, not the job
                connection.close()
                # The handler's has gone too, and it may be waiting for a reply that is paid for.
                handlers.health_check_done = False
        connection.close()

    # A claim made inside a transaction is hidden from the heartbeat, which would think it lost.
    if not connection.in_atomic_block:
        threading.Thread(target=beat, name=f"heartbeat-{job.pk}", daemon=True).start()
    token = _running.set(job)
    try:
        with connection.execute_wrapper(_fenced):
            yield lost
    finally:
        _running.reset(token)
        ended.set()


def require_held() -> None:
    """For a change outside the database. A worker that wakes from a pause has had no heartbeat."""
    if job := _running.get():
        connection.ensure_connection()
        # Straight to the driver, since the ORM would take longer than most of the writes do.
        with connection.wrap_database_errors:
            found = connection.connection.execute(
                f"SELECT 1 FROM {Job._meta.db_table} WHERE id = {job.pk:d} "
                f"AND state = '{JobState.RUNNING}' AND claims = {job.claims:d}"
            ).fetchall()
        if not found:
            raise Interrupted


def _fenced(execute: Callable[..., Any], sql: object, *rest: Any) -> Any:
    if isinstance(sql, str) and sql.lstrip()[:6].upper() in _WRITES:
        require_held()
    return execute(sql, *rest)
