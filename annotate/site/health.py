"""Whether this server can do its work, and whether the rest of the installation can."""

import threading
import time
from collections.abc import Callable
from typing import Any, Generic, TypeVar

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.db import Error, connection
from django.http import HttpRequest, JsonResponse
from django.views.decorators.http import require_safe

from annotate.jobs import broker, heartbeats, workers
from annotate.jobs.registry import Queue

Answer = TypeVar("Answer")

PATH = "/healthz"
_PATIENCE_SECONDS = 3.0
_GIVE_UP_SECONDS = 30


class _Question(threading.Thread, Generic[Answer]):
    """Asked in a thread of its own, since a frozen service never says no."""

    def __init__(self, ask: Callable[[], Answer]) -> None:
        super().__init__(name="health", daemon=True)
        self.ask, self.asked_at = ask, time.monotonic()
        self.outcome: Answer | None = None

    def run(self) -> None:
        self.outcome = self.ask()

    def answer(self) -> Answer | None:
        self.join(max(0, self.asked_at + _PATIENCE_SECONDS - time.monotonic()))
        return self.outcome


_questions: dict[Callable[[], Any], _Question[Any]] = {}
_lock = threading.Lock()


@login_not_required
@require_safe
def healthz(request: HttpRequest) -> JsonResponse:
    """503 tells a proxy to take this server away, so it is kept for when that could help."""
    database = _asked(_duties_covered)
    redis = _asked(broker.answers) if settings.REDIS_URL else None
    covered = database.answer()
    if redis:
        reachable, serving = bool(redis.answer()), covered is not None
        duties = covered or set()
    else:
        # The web server would go on answering if a worker thread beside it died.
        reachable, serving = True, covered is not None and workers.running_here()
        duties = {*Queue, heartbeats.SCHEDULING} if workers.running_here() else set()
    queues = {queue.value: queue in duties for queue in Queue}
    checks = {
        "database": covered is not None,
        "broker": reachable,
        "workers": all(queues.values()),
        "scheduler": heartbeats.SCHEDULING in duties,
    }
    ok = all(checks.values())
    passes = ok if "strict" in request.GET else serving
    return JsonResponse({"ok": ok, **checks, "queues": queues}, status=200 if passes else 503)


def _asked(ask: Callable[[], Answer]) -> _Question[Answer]:
    """Checks share a question that is still open, so that threads do not pile up."""
    with _lock:
        last = _questions.get(ask)
        if not (last and last.is_alive() and time.monotonic() < last.asked_at + _GIVE_UP_SECONDS):
            _questions[ask] = _Question(ask)
            _questions[ask].start()
        return _questions[ask]


def _duties_covered() -> set[str] | None:
    try:
        return heartbeats.duties_covered()
    except Error:
        return None
    finally:
        connection.close()
