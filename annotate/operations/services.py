"""Retrying and dismissing failed jobs. Asking twice does it once."""

from typing import Any

from django.db import transaction
from django.utils import timezone

from annotate.jobs.models import Job, JobState
from annotate.operations import queries
from annotate.operations.models import Dismissal
from annotate.projects import audit, members
from annotate.projects.models import Topic, User
from annotate.refusals import Conflict


def retry(by: User, job_id: int) -> bool:
    """Says whether it was failed. The same row is queued, so whatever holds it follows it."""
    [seen] = queries.entries([queries.job_of(by, job_id)])
    with transaction.atomic():
        if seen.project:  # as those do who replace a failed release, merge or trace
            members.lock(seen.project)
        job = queries.jobs(by).select_for_update().filter(pk=job_id, state=JobState.FAILED).first()
        if job is None:
            return False
        kind, row = queries.kind_of(job.kind), _owner_of(job)
        entry = queries.entry(job, row)
        if entry.obstacle:
            raise Conflict(entry.obstacle, code="no_retry")
        if kind.reopen:
            kind.reopen(row, job)
        now = timezone.now()
        Job.objects.filter(pk=job.pk).update(
            state=JobState.QUEUED,
            attempts=0,
            progress=0,
            error="",
            due_at=now,
            wake_at=now,
            leased_until=None,
            finished_at=None,
        )
        Dismissal.objects.filter(job=job).delete()
        _record(by, "Retried", entry)
    return True


def dismiss(by: User, job_id: int) -> bool:
    """Takes a failure out of the menu's count. Says whether it was in it."""
    with transaction.atomic():
        queries.job_of(by, job_id)
        job = queries.jobs(by).select_for_update().filter(pk=job_id, state=JobState.FAILED).first()
        if job is None or not Dismissal.objects.get_or_create(job=job)[1]:
            return False
        _record(by, "Dismissed", queries.entry(job, _owner_of(job)))
    return True


def _owner_of(job: Job) -> Any:
    owner = queries.kind_of(job.kind).owner
    return owner.rows.filter(pk=owner.number_in(job)).first() if owner else None


def _record(by: User, deed: str, entry: queries.Entry) -> None:
    text = f"{deed} the failed job {entry.id} ({entry.what})."
    audit.record(Topic.SETTINGS, by, entry.project, text)
