"""Celery workers in threads: beside the web server when embedded, or in their own process."""

import logging
import os
import socket
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

from celery.concurrency.thread import TaskPool
from django.conf import settings
from django.db import Error, close_old_connections, connection
from django.utils import timezone

from annotate.jobs import broker, housekeeping, running, sweeper
from annotate.jobs.locking import free_of
from annotate.jobs.models import Job, JobState
from annotate.jobs.registry import Queue

_THREADS = {Queue.QUICK: 2, Queue.BULK: 2, Queue.MODELS: settings.MODEL_THREADS}
_SWEEP_SECONDS = 0.5
_TIDY_SECONDS = 3600
_GRACE_SECONDS = 3

logger = logging.getLogger(__name__)
_threads: list[threading.Thread] = []


def running_here() -> bool:
    return bool(_threads) and all(thread.is_alive() for thread in _threads)


@contextmanager
def started(queues: Sequence[Queue] = tuple(Queue), *, scheduling: bool = True) -> Iterator[None]:
    """Any number of processes may schedule at once."""
    work = {f"worker-{queue}": _controller(queue).start for queue in queues}
    if Queue.MODELS in queues:
        call = partial(sweeper.call_for_work, Queue.MODELS, _THREADS[Queue.MODELS])
        work["caller"] = partial(_repeat, call, _SWEEP_SECONDS)
    if scheduling:
        work["sweeper"] = partial(_repeat, sweeper.sweep, _SWEEP_SECONDS)
        work["housekeeper"] = partial(_repeat, housekeeping.tidy, _TIDY_SECONDS)
    _threads[:] = [threading.Thread(target=work[name], name=name, daemon=True) for name in work]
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


class _Pool(TaskPool):
    """Consumers go on receiving while the process ends, since stopping one takes seconds."""

    def on_apply(self, *arguments: Any, **options: Any) -> Any:
        try:
            return super().on_apply(*arguments, **options)
        except RuntimeError:  # Python has closed the pool; the sweeper sends the message again
            if not running.stopping.is_set():
                raise
            return None


def _controller(queue: Queue) -> Any:
    if settings.REDIS_URL:
        from kombu.transport.redis import QoS  # slow to load

        QoS.restore_at_shutdown = False  # it would race with the consumer; the sweeper does its job
    app: Any = broker.make_app(socket_timeout=10)
    app.set_default()  # where pool threads look their task up
    return app.WorkController(
        hostname=f"{queue}@{socket.gethostname()}",
        queues=[queue.value],
        pool_cls=_Pool,
        concurrency=_THREADS[queue],
        use_eventloop=False,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    )


def _wake_everything_due() -> None:
    """Messages may have gone with the last process, so do not wait to send them again."""
    now = timezone.now()
    with free_of(Job.objects.filter(state=JobState.QUEUED, due_at__lte=now)) as due:
        due.update(wake_at=now)


def _repeat(chore: Callable[[], None], seconds: float) -> None:
    pause = _SWEEP_SECONDS
    while not running.stopping.wait(pause):
        try:
            close_old_connections()
            chore()
            pause = seconds
        except Error as error:
            logger.warning("The database is not answering (%s)", type(error).__name__)
            pause = 5
    connection.close()
