"""What becomes of the jobs that were unfinished when a backup was made."""

from django.db import transaction
from django.db.models import F
from django.db.models.functions import Greatest
from django.utils import timezone

from annotate.backups.rows import Warn
from annotate.jobs import registry
from annotate.jobs.models import UNFINISHED, Heartbeat, Job, JobState
from attribution.counting import counted

_HELD = "It was restored from a backup, and calls no model until someone starts it again."


def settle_jobs(warn: Warn) -> None:
    """The original may have gone on to do the same work, so nothing is paid for unasked."""
    now = timezone.now()
    with transaction.atomic():
        Heartbeat.objects.all().delete()  # those processes serve the original
        paying = Job.objects.filter(
            state__in=UNFINISHED, kind__in=registry.names_on(registry.Queue.MODELS)
        )
        held = list(paying.values_list("kind", "arguments"))
        paying.update(state=JobState.FAILED, finished_at=now, leased_until=None, error=_HELD)
        for kind, arguments in held:
            if on_failure := registry.kind(kind).on_failure:
                on_failure(_HELD, **arguments)
        Job.objects.filter(state=JobState.RUNNING).update(
            state=JobState.QUEUED,
            attempts=Greatest(F("attempts") - 1, 0),  # the job was not at fault
            leased_until=None,
            wake_at=now,
        )
    if held:
        warn(
            f"Stopped {counted(len(held), 'unfinished job')} that would call a model. "
            "Resume runs, merges and judging on their pages."
        )
