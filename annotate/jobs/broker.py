"""Celery carries nothing but job ids, so a lost or repeated message does no harm."""

import logging
import time
from functools import cache
from pathlib import PurePath
from typing import Any

from celery import Celery
from django.conf import settings
from django.db import close_old_connections

from annotate.jobs import log_fields, registry, running
from annotate.jobs.models import Job

_TASK = "rashomon.run_job"
_REST_SECONDS = 5
# A worker that holds its fill of messages sleeps for a second before it looks again, so a small
# bound would limit the jobs a second. Embedded has none: there is no other worker to leave them to.
_MESSAGES_A_THREAD = 100

logger = logging.getLogger(__name__)
_down_until = 0.0


def make_app(*, socket_timeout: float) -> Celery:
    app = Celery("rashomon", set_as_current=False, fixups=[])
    database = PurePath(str(settings.DATABASES["default"]["NAME"])).name
    redis_options = {
        "socket_timeout": socket_timeout,
        "socket_connect_timeout": socket_timeout,
        # Installations that share a Redis must not take each other's messages.
        "global_keyprefix": f"rashomon:{database}:",
        "max_retries": 0,
    }
    app.conf.update(
        broker_url=settings.REDIS_URL or "memory://localhost/",
        broker_transport_options=(
            redis_options if settings.REDIS_URL else {"polling_interval": 0.05}
        ),
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        task_ignore_result=True,
        task_publish_retry=False,
        worker_enable_remote_control=False,
        worker_hijack_root_logger=False,
        worker_prefetch_multiplier=_MESSAGES_A_THREAD if settings.REDIS_URL else 0,
    )
    app.task(name=_TASK, shared=False, lazy=False)(_run_job)
    return app


def wake(job: Job) -> bool:
    """Tell a worker about a job. If the broker is down, the sweeper tells it later."""
    global _down_until
    if time.monotonic() < _down_until:
        return False
    queue = registry.kind(job.kind).queue
    try:
        _publisher().send_task(_TASK, [job.pk], queue=queue.value, retry=False)
    except Exception as error:
        _down_until = time.monotonic() + _REST_SECONDS
        logger.warning("The broker is not answering (%s); jobs will wait", type(error).__name__)
        return False
    return True


def answers() -> bool:
    """Whether Redis answers now, on a connection of its own."""
    try:
        with _publisher().connection_for_write() as link:
            link.ensure_connection(max_retries=0)
            channel: Any = link.default_channel
            return bool(channel.client.ping())
    except Exception:
        return False


@cache
def _publisher() -> Celery:
    return make_app(socket_timeout=1)


def _run_job(job_id: int) -> None:
    close_old_connections()
    with log_fields.about(job=job_id):
        began = time.monotonic()
        if running.run(job_id):
            logger.info("Worked on a job for %.2f s", time.monotonic() - began)
