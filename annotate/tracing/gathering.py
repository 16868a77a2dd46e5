"""Waiting until a trace has gone quiet, and then making its log."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from annotate.jobs.services import enqueue
from annotate.projects import members
from annotate.projects.models import Project
from annotate.tracing import converting, queries, retention, versions
from annotate.tracing.models import OPEN, Trace, TraceState
from attribution.formats import Refusal

JOB = "tracing.gather"


def schedule(trace: Trace) -> None:
    """Call it in the transaction that leaves the trace open."""
    if trace.due_at:
        delay = max((trace.due_at - timezone.now()).total_seconds(), 0)
        enqueue(JOB, delay=delay, trace_id=trace.pk)


def gather(trace_id: int) -> None:
    with _locked(trace_id) as read:
        if read is None or _waits(read):
            return
    outcome: versions.Converted | str
    try:  # with no lock, since it may take seconds
        outcome = converting.convert(read)
    except Refusal as refusal:
        outcome = ": ".join(filter(None, (refusal.place, refusal.cause)))
    with _locked(trace_id) as trace:
        if trace is None:
            return
        if trace.span_count != read.span_count:
            schedule(trace)
        elif isinstance(outcome, str):
            _close(trace, outcome)
        elif trace.project.archived:
            _close(trace, "the project was archived before its log was made")
        else:
            versions.store(trace, outcome)
            _close(trace)


def give_up(error: str, trace_id: int) -> None:
    with _locked(trace_id) as trace:
        if trace:
            _close(trace, error)


@contextmanager
def _locked(trace_id: int) -> Iterator[Trace | None]:
    """The trace as it is now, if it is open and its project is still there."""
    found = Trace.objects.filter(pk=trace_id, state__in=OPEN, project__deleted=False)
    with transaction.atomic():
        if project := Project.objects.filter(traces=trace_id).only("pk").first():
            members.lock(project)
        yield found.select_related("project").first()


def _waits(trace: Trace) -> bool:
    silence = timezone.now() - trace.last_span_at
    if silence < settings.TRACE_QUIET:
        trace.state = TraceState.GATHERING
    elif silence < settings.TRACE_WAIT and queries.lacks_a_parent(trace):
        trace.state = TraceState.WAITING
    else:
        return False
    trace.save(update_fields=["state"])
    schedule(trace)
    return True


def _close(trace: Trace, reason: str = "") -> None:
    trace.state = TraceState.REFUSED if reason else TraceState.LOGGED
    trace.reason = converting.sentence(reason)
    trace.save(update_fields=["state", "reason"])
    retention.schedule(trace.project_id)
