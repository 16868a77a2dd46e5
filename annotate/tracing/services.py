"""What an admin does about live traces."""

from collections.abc import Iterator

from django.db import transaction

from annotate.projects import audit, members
from annotate.projects.models import Member, Topic
from annotate.refusals import Conflict
from annotate.tracing import gathering, queries, versions
from annotate.tracing.models import Trace, TraceState


def set_masking(by: Member, mask_credentials: bool) -> None:
    with transaction.atomic():
        members.lock(by.project)
        options = queries.options_of(by.project)
        if options.mask_credentials != mask_credentials:
            options.mask_credentials = mask_credentials
            options.save()
            text = f"Turned {'on' if mask_credentials else 'off'} masking in live traces."
            audit.record(Topic.SETTINGS, by.user, by.project, text)


def try_again(by: Member, key: str) -> Trace:
    """For after a limit was raised, say."""
    with transaction.atomic():
        members.lock(by.project)
        trace = queries.trace_of(by.project, key)
        if trace.dropped:
            raise Conflict("This trace's spans have been dropped.", code="dropped")
        if not trace.open:
            trace.state, trace.reason = TraceState.GATHERING, ""
            trace.save(update_fields=["state", "reason"])
            gathering.schedule(trace)
    return trace


def remove_trace(by: Member, key: str) -> None:
    """With its spans and the logs made from them, unless one of those is in use."""
    with transaction.atomic():
        members.lock(by.project)
        trace = queries.trace_of(by.project, key)
        logs = [each.log for each in trace.versions.all() if versions.is_traced(each.log)]
        for log in logs:
            if versions.is_in_use(log):
                raise Conflict(
                    f"The log {log.name} has been given to someone or is otherwise in use, so the "
                    "trace stays. You can retire the log."
                )
            log.delete()
        trace.delete()
        text = f"Removed the trace {trace.key}. Logs deleted: {len(logs):,}."
        audit.record(Topic.DELETIONS, by.user, by.project, text)


def download_spans(by: Member, trace: Trace) -> Iterator[str]:
    if not trace.spans_kept:
        raise Conflict("This trace's spans have been dropped.", code="dropped")
    text = f"Downloaded the unmasked spans of the trace {trace.key}."
    audit.record(Topic.DOWNLOADS, by.user, by.project, text)
    return (f"{span}\n" for span in queries.kept_spans(trace))
