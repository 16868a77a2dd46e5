"""Jobs as a site admin may see them: never their arguments or results."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from django.db import models
from django.db.models import Count, Exists, OuterRef, QuerySet

from annotate.jobs.models import Job, JobState
from annotate.operations.kinds import ERASING, KINDS, UNKNOWN, Kind
from annotate.operations.models import Dismissal
from annotate.operations.subjects import Subject
from annotate.projects.models import Project, User
from annotate.refusals import Forbidden, NotFound
from attribution.credentials import mask_text

_NAMES_A_STEP = re.compile(r"\bsteps? #?\d", re.IGNORECASE)
_LOGIN = re.compile(r"(?<=://)[^\s@]+@")


class Shelf(models.TextChoices):
    """A job's state, with the failures that someone has dismissed set apart."""

    FAILED = "failed"
    RUNNING = "running"
    QUEUED = "queued", "Waiting"
    DONE = "done"
    DISMISSED = "dismissed"


@dataclass(frozen=True)
class Entry:
    id: int
    what: str
    project: Project | None
    url: str
    state: str
    dismissed: bool
    attempts: int
    progress: float
    created_at: datetime
    due_at: datetime
    finished_at: datetime | None
    error: str
    obstacle: str
    """Why a failed job cannot be retried, and what to do instead."""

    @property
    def can_retry(self) -> bool:
        return self.state == JobState.FAILED and not self.obstacle


def require_site_admin(user: User) -> None:
    if not user.is_superuser:
        raise Forbidden("This is for site admins.")


def jobs(user: User, shelf: str = "") -> QuerySet[Job]:
    require_site_admin(user)
    dismissed = Exists(Dismissal.objects.filter(job=OuterRef("pk")))
    found: QuerySet[Any] = Job.objects.defer("result").annotate(dismissed=dismissed)
    if shelf in (Shelf.FAILED, Shelf.DISMISSED):
        found = found.filter(state=JobState.FAILED, dismissed=shelf == Shelf.DISMISSED)
    elif shelf:
        found = found.filter(state=shelf)
    return found.order_by("-pk")


def job_of(user: User, job_id: int) -> Job:
    if job := jobs(user).filter(pk=job_id).first():
        return job
    raise NotFound("There is no such job. Some kinds leave the list once they are done.")


def failures() -> int:
    return Job.objects.filter(state=JobState.FAILED, dismissal=None).count()


def counts() -> dict[str, int]:
    found = dict(Job.objects.values_list("state").annotate(Count("state")).order_by())
    failed = failures()
    dismissed = max(found.get(JobState.FAILED, 0) - failed, 0)
    return dict.fromkeys(Shelf.values, 0) | found | {"failed": failed, "dismissed": dismissed}


def entries(listed: Sequence[Job]) -> list[Entry]:
    """With one query for each kind among them, however many they are."""
    rows: dict[str, dict[int, Any]] = {}
    for name in {job.kind for job in listed}:
        if owner := kind_of(name).owner:
            numbers = {owner.number_in(job) for job in listed if job.kind == name}
            rows[name] = owner.rows.in_bulk(numbers - {None})
    return [entry(job, _row_among(rows, job)) for job in listed]


def kind_of(name: str) -> Kind:
    return KINDS.get(name, UNKNOWN)


def entry(job: Any, row: Any) -> Entry:
    kind = kind_of(job.kind)
    subject = _subject(kind, job, row)
    return Entry(
        id=job.pk,
        what=f"{kind.words}: {subject.name}" if subject.name else kind.words,
        project=subject.project,
        url=subject.url,
        state=job.state,
        dismissed=job.dismissed,
        attempts=job.attempts,
        progress=job.progress,
        created_at=job.created_at,
        due_at=job.due_at,
        finished_at=job.finished_at,
        error=_safe(job.error),
        obstacle=subject.obstacle if job.state == JobState.FAILED else "",
    )


def _row_among(rows: dict[str, dict[int, Any]], job: Job) -> Any:
    owner = kind_of(job.kind).owner
    return rows[job.kind].get(owner.number_in(job) or 0) if owner else None


def _subject(kind: Kind, job: Job, row: Any) -> Subject:
    if kind.owner is None:
        return Subject(obstacle=kind.obstacle)
    if row is None:
        return Subject(obstacle="What it belonged to has been deleted or replaced.")
    subject = kind.owner.subject(row, job)
    if subject.project and subject.project.deleted and job.kind != ERASING:
        return Subject(subject.project, obstacle="Its project has been deleted.")
    if subject.project and subject.project.archived and kind.changes and not subject.obstacle:
        return replace(subject, obstacle="Its project is archived. Reopen that first.")
    return subject


def _safe(error: str) -> str:
    """Errors are worded for users. This is for one that says more than its author meant."""
    if _NAMES_A_STEP.search(error):
        return "The cause names a step, so it is withheld here: you may still label that log."
    return mask_text(_LOGIN.sub("[masked]@", error))
