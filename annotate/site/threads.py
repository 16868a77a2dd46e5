"""The threads on which the web server answers."""

import logging
import threading
from typing import Any

from django.db import connections
from waitress.task import ThreadedTaskDispatcher

from annotate.site import health

USUAL = 8
MOST = 32  # each may hold a connection to the database
_STALL_SECONDS = 1.0

logger = logging.getLogger(__name__)


class Threads(ThreadedTaskDispatcher):
    """A few, since more only fight over the interpreter, and spares while those are all stuck.

    A bucket or a mail server that hangs would otherwise hold up saves, which need neither.
    Health checks have their own, since a frozen database soon holds up the spares too.
    """

    def __init__(self, stall_seconds: float = _STALL_SECONDS) -> None:
        super().__init__()
        self.set_thread_count(USUAL)
        self._for_health = ThreadedTaskDispatcher()
        self._for_health.set_thread_count(2)
        self._added = 0
        self._stopping = threading.Event()
        self._watcher = threading.Thread(
            target=self._watch, args=(stall_seconds,), name="spares", daemon=True
        )
        self._watcher.start()

    def add_task(self, task: Any) -> None:
        if task.requests and getattr(task.requests[0], "path", "") == health.PATH:
            self._for_health.add_task(task)
            return
        with self.lock:
            self._added += 1
        super().add_task(task)

    def handler_thread(self, thread_no: int) -> None:
        try:
            super().handler_thread(thread_no)
        finally:
            connections.close_all()

    def shutdown(self, cancel_pending: bool = True, timeout: int = 5) -> bool:
        self._stopping.set()
        self._watcher.join()
        self._for_health.shutdown(cancel_pending, timeout)
        return super().shutdown(cancel_pending, timeout)

    def _watch(self, every: float) -> None:
        """A long queue that moves means load, for which more threads would be no help."""
        stood_at = None
        while not self._stopping.wait(every):
            with self.lock:
                waiting, busy = len(self.queue), self.active_count
                threads, taken = len(self.threads) - self.stop_count, self._added - waiting
            if waiting and taken == stood_at and threads < MOST:
                logger.warning("All %d threads are stuck, so spare ones take over.", threads)
                self.set_thread_count(min(threads + waiting, MOST))
            elif not waiting and threads > max(USUAL, busy + 1):
                self.set_thread_count(max(USUAL, busy + 1))
            stood_at = taken if waiting else None
