"""Which of a team's processes are alive, and whether they share a secret key."""

import logging
import socket
import threading
import time
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import timedelta
from pathlib import Path

from django.db import Error, close_old_connections, connection
from django.db.models import QuerySet
from django.db.models.functions import Now
from django.utils.crypto import salted_hmac

from annotate.jobs.models import Heartbeat
from annotate.refusals import Refusal

SCHEDULING = "scheduler"
SILENT_AFTER = timedelta(seconds=20)
_BEAT_SECONDS = 3.0

logger = logging.getLogger(__name__)


def duties_covered() -> set[str]:
    return {duty for duties in _live().values_list("duties", flat=True) for duty in duties}


@contextmanager
def beating(duties: Sequence[str] = (), file: Path | None = None) -> Iterator[None]:
    """Show that this process lives, in the database and then by touching `file`."""
    own = Heartbeat(
        id=uuid.uuid4(),
        host=socket.gethostname(),
        duties=[],
        key_print=salted_hmac("heartbeat", "", algorithm="sha256").hexdigest(),
        started_at=Now(),
        seen_at=Now(),
    )
    own.save(force_insert=True)
    own.refresh_from_db()
    admitted, ended = threading.Event(), threading.Event()

    def beat() -> None:
        own.seen_at = Now()
        own.save()
        if file and admitted.is_set():
            file.touch()

    def keep_beating() -> None:
        while not ended.wait(_BEAT_SECONDS):
            try:
                close_old_connections()
                beat()
            except (Error, OSError) as error:
                logger.warning("A heartbeat was missed (%s)", type(error).__name__)
        with suppress(Error):
            own.delete()
        connection.close()

    thread = threading.Thread(target=keep_beating, name="heartbeat", daemon=True)
    thread.start()
    try:
        _require_same_key(own)
        own.duties = list(duties)
        admitted.set()
        beat()
        yield
    finally:
        ended.set()
        thread.join(2)  # the database may be frozen


def _live() -> QuerySet[Heartbeat]:
    return Heartbeat.objects.filter(seen_at__gt=Now() - SILENT_AFTER)


def _require_same_key(own: Heartbeat) -> None:
    """Only a process that beats again counts, so a key can be changed by stopping them all."""
    others = _live().filter(started_at__lte=own.started_at).exclude(key_print=own.key_print)
    first_seen = dict(others.values_list("pk", "seen_at"))
    deadline = time.monotonic() + 3 * _BEAT_SECONDS
    while first_seen and time.monotonic() < deadline:
        time.sleep(_BEAT_SECONDS / 10)
        for other in others.all():
            if other.seen_at != first_seen.get(other.pk):
                raise Refusal(
                    f"Rashomon is running on {other.host} with this database and another secret "
                    "key, so each would reject the other's sessions and links. Set "
                    "RASHOMON_SECRET_KEY to the key used there, which is in the file secret_key "
                    "in its RASHOMON_HOME unless it was set. To change the key, first stop every "
                    "server, worker and scheduler."
                )
