"""The address to which exporters send. No session and no API token counts here."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib.auth.decorators import login_not_required
from django.db import Error, connection
from django.http import HttpRequest, HttpResponse
from django.views.decorators.csrf import csrf_exempt

from annotate.accounts import links
from annotate.projects.access import require_unarchived
from annotate.projects.models import Project
from annotate.refusals import Refusal
from annotate.tracing import receiving, tokens, wire
from attribution.counting import counted

SUFFIX = "/v1/traces"
"""What exporters add to OTEL_EXPORTER_OTLP_ENDPOINT."""

LOCK_WAIT_MS = 3000
_RETRY_SECONDS = 1

logger = logging.getLogger(__name__)


def address(request: HttpRequest, project: Project) -> str:
    return links.to_show(request, "otlp", project.slug).removesuffix(SUFFIX)


@csrf_exempt
@login_not_required
def receive(request: HttpRequest, slug: str) -> HttpResponse:
    if request.method != "POST":
        return _refused(request, 405, "Send traces with POST.", {"Allow": "POST"})
    try:
        token = tokens.token_in(request.headers.get("Authorization", ""), slug)
        require_unarchived(token.project)
        spans = wire.spans_of(request)
        with _impatient():
            rejected = receiving.receive(token, spans)
    except tokens.Unauthorized as refusal:
        return _refused(request, refusal.status, refusal.message, {"WWW-Authenticate": "Bearer"})
    except Refusal as refusal:
        return wire.refused(request, refusal.status, refusal.message)
    except Exception as fault:  # an exporter drops its batch on a 500, and sends it again on a 503
        cause = type(fault).__name__
        logger.warning("Spans were not stored (%s)", cause, exc_info=not isinstance(fault, Error))
        message = "The spans could not be stored just now. Send them again."
        return _refused(request, 503, message, {"Retry-After": str(_RETRY_SECONDS)})
    why = " ".join(f"{counted(n, 'span')} rejected: {cause}." for cause, n in rejected.items())
    return wire.accepted(request, rejected.total(), why)


def _refused(request: HttpRequest, status: int, text: str, headers: dict[str, str]) -> HttpResponse:
    response = wire.refused(request, status, text)
    for name, value in headers.items():
        response[name] = value
    return response


@contextmanager
def _impatient() -> Iterator[None]:
    """Exporters give a batch 10 seconds in all, and a wait holds a thread that pages need."""
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("PRAGMA busy_timeout")
            restore = f"PRAGMA busy_timeout = {cursor.fetchone()[0]}"
            cursor.execute(f"PRAGMA busy_timeout = {LOCK_WAIT_MS}")
        else:
            restore = "RESET lock_timeout"
            cursor.execute(f"SET lock_timeout = {LOCK_WAIT_MS}")
        try:
            yield
        finally:
            cursor.execute(restore)
