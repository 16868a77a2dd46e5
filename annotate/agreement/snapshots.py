"""Asking for snapshots.

In a small project each submission renews the unfiltered one. The others wait for a reader.
"""

import hashlib

from django.db import transaction
from django.utils import timezone

from annotate.agreement.models import Snapshot
from annotate.jobs.models import Job
from annotate.jobs.pacing import just_failed, rest_left
from annotate.jobs.services import enqueue
from annotate.logs import census
from annotate.projects.models import Project
from attribution.agreement import Filters

MOST_FILTERED = 20
RENEWAL_DELAY_SECONDS = 2


def stored(project: Project, filters: Filters) -> Snapshot | None:
    return project.snapshots.filter(key=_key(filters)).select_related("job").first()


def ask_for(project: Project, filters: Filters) -> Snapshot:
    """However many people ask, one job is under way."""
    key = _key(filters)
    with transaction.atomic():
        snapshot, new = Snapshot.objects.select_for_update().get_or_create(
            project=project, key=key, defaults={"filters": filters.model_dump()}
        )
        if needs_job(snapshot):
            delay = RENEWAL_DELAY_SECONDS if snapshot.made_at else 0
            rest = rest_left(snapshot.job, snapshot.made_at)
            snapshot.job = _start(project, key, max(delay, rest))
            snapshot.asked_at = timezone.now()
            snapshot.save(update_fields=["job", "asked_at"])
    if new:
        newest_first = project.snapshots.exclude(key="").order_by("-asked_at", "-pk")
        surplus = list(newest_first.values_list("pk", flat=True)[MOST_FILTERED:])
        Snapshot.objects.filter(pk__in=surplus).delete()
    return snapshot


def follow_votes(project: Project) -> None:
    if not census.is_large(project):
        _start(project, "", RENEWAL_DELAY_SECONDS)


def needs_job(snapshot: Snapshot) -> bool:
    job = snapshot.job
    return job is None or (job.finished and not just_failed(job))


def _start(project: Project, key: str, delay: float) -> Job:
    if key or census.is_large(project):  # on the bulk queue, where no log's consensus waits
        return enqueue("agreement.filtered_snapshot", delay=delay, project_id=project.pk, key=key)
    return enqueue("agreement.snapshot", delay=delay, project_id=project.pk)


def _key(filters: Filters) -> str:
    if filters == Filters():
        return ""
    return hashlib.sha256(filters.model_dump_json().encode()).hexdigest()
