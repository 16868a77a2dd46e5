"""Celery workers in threads: beside the web server when embedded, or in their own process."""

import logging
import os
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.db import Error, close_old_connections, connection
from django.utils import timezone

from annotate.jobs import broker, running, sweeper
from annotate.jobs.models import Job, JobState
from annotate.jobs.registry import Queue

_THREADS = {Queue.QUICK: 2, Queue.BULK: 2, Queue.MODELS: settings.MODEL_THREADS}
_SWEEP_SECONDS = 0.5
_GRACE_SECONDS = 3

logger = logging.getLogger(__name__)
_threads: list[threading.Thread] = []


def running_here() -> bool:
    return bool(_threads) and all(thread.is_alive() for thread in _threads)


@contextmanager
def started() -> Iterator[None]:
    _threads[:] = [threading.Thread(target=_keep_sweeping, name="sweeper", daemon=True)] + [
        threading.Thread(target=_controller(queue).start, name=f"worker-{queue}", daemon=True)
        for queue in Queue
    ]
    _wake_everything_due()
    for thread in _threads:
        thread.start()
    try:
        yield
    finally:
        _stop()


def _stop() -> None:
    """For a process that is ending. Jobs hand themselves back at their next progress report."""
    running.stopping.set()
    deadline = time.monotonic() + _GRACE_SECONDS
    while running.busy() and time.monotonic() < deadline:
        time.sleep(0.05)
    if running.busy():
        # A model call cannot be interrupted, and a normal exit would wait minutes for it.
        running.abandon()
        os._exit(0)


def _controller(queue: Queue) -> Any:
    app: Any = broker.make_app(socket_timeout=10)
    app.set_default()  # where pool threads look their task up
    return app.WorkController(
        hostname=f"{queue}@{socket.gethostname()}",
        queues=[queue.value],
        pool_cls="threads",
        concurrency=_THREADS[queue],
        use_eventloop=False,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    )


def _wake_everything_due() -> None:
    """Messages may have gone with the last process, so do not wait to send them again."""
    now = timezone.now()
    Job.objects.filter(state=JobState.QUEUED, due_at__lte=now).update(wake_at=now)


def _keep_sweeping() -> None:
    while not running.stopping.wait(_SWEEP_SECONDS):
        try:
            close_old_connections()
            sweeper.sweep()
            sweeper.call_for_work(Queue.MODELS, _THREADS[Queue.MODELS])
        except Error as error:
            logger.warning("The database is not answering (%s)", type(error).__name__)
            running.stopping.wait(5)
    connection.close()
