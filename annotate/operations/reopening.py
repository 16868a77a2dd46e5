"""Undoing what a job's failure did, in the transaction that queues it again."""

from annotate.jobs.models import Job
from annotate.refusals import Conflict
from annotate.runs import services as runs
from annotate.runs.models import Run, RunState
from annotate.tracing.models import Trace, TraceState


def run(failed: Run, job: Job) -> None:
    """Its job passes over a run that is not working."""
    if not Run.objects.select_for_update().filter(pk=failed.pk, state=RunState.FAILED):
        raise Conflict("This run has just been read again or deleted.")
    runs.set_state(failed, RunState.WORKING)


def ensemble(failed: Run, job: Job) -> None:
    versions = dict(job.arguments["parts"])
    if dict(Run.objects.filter(pk__in=versions).values_list("pk", "version")) != versions:
        raise Conflict("One of its runs has been changed or deleted since. Pool them again.")
    run(failed, job)


def trace(refused: Trace, job: Job) -> None:
    refused.state, refused.reason = TraceState.GATHERING, ""
    refused.save(update_fields=["state", "reason"])
