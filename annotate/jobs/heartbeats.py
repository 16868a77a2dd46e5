"""Which of a team's processes are alive, and whether they share a secret key and a bucket."""

import logging
import socket
import threading
import time
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import timedelta
from pathlib import Path
from typing import Any

from django.conf import settings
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
        bucket=_bucket(),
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
        _require_same_settings(own)
        own.duties = list(duties)
        admitted.set()
        beat()
        yield
    finally:
        ended.set()
        thread.join(2)  # the database may be frozen


def _live() -> QuerySet[Heartbeat]:
    return Heartbeat.objects.filter(seen_at__gt=Now() - SILENT_AFTER)


def a_running_host() -> str | None:
    """It is asked before migrations, so it reads only the columns that every version has."""
    if Heartbeat._meta.db_table not in connection.introspection.table_names():
        return None
    return _host_that_beats_again(_live())


def _host_that_beats_again(among: QuerySet[Heartbeat]) -> str | None:
    """A process that was killed a moment ago still has its row."""
    first_seen = dict(among.values_list("pk", "seen_at"))
    deadline = time.monotonic() + 3 * _BEAT_SECONDS
    while first_seen and time.monotonic() < deadline:
        time.sleep(_BEAT_SECONDS / 10)
        for number, seen_at, host in among.values_list("pk", "seen_at", "host"):
            if seen_at != first_seen.get(number):
                return host
    return None


def _bucket() -> str:
    """Without its host, which machines may know by different names."""
    options: dict[str, Any] = settings.STORAGES["default"].get("OPTIONS", {})
    return "/".join(filter(None, map(options.get, ("bucket_name", "location"))))


def _require_same_settings(own: Heartbeat) -> None:
    earlier = _live().filter(started_at__lte=own.started_at)
    if (host := _host_that_beats_again(earlier.exclude(key_print=own.key_print))) is not None:
        raise Refusal(
            f"Rashomon is running on {host} with this database and another secret key, so each "
            "would reject the other's sessions and links. Set RASHOMON_SECRET_KEY to the key used "
            "there, which is in the file secret_key in its RASHOMON_HOME unless it was set. To "
            "change the key, first stop every server, worker and scheduler."
        )
    if (host := _host_that_beats_again(earlier.exclude(bucket=own.bucket))) is not None:
        raise Refusal(
            f"Rashomon is running on {host} with this database and keeps its files elsewhere, so "
            "neither could read the other's. Set RASHOMON_S3_URL as it is set there."
        )
