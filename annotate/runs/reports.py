"""Numbers that a job works out and pages only read, made again when their inputs have changed."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import orjson
from django.db import transaction
from django.utils import timezone
from pydantic import BaseModel

import annotate
import attribution
from annotate.jobs.models import Job, JobState
from annotate.jobs.pacing import just_failed, rest_left
from annotate.jobs.running import Progress
from annotate.jobs.services import enqueue
from annotate.projects.models import Project
from annotate.refusals import Conflict, Counting
from annotate.runs.bases import Basis
from annotate.runs.models import Report, Run
from annotate.runs.queries import require_contender

Maker = TypeVar("Maker", bound=Callable[..., BaseModel])

_makers: dict[str, Callable[..., BaseModel]] = {}


@dataclass(frozen=True)
class Dated:
    content: str | None
    """The JSON of the last report that was made."""
    as_of: datetime | None
    stale: bool
    job: Job | None
    """While it is stale: the job that is making it, or that failed to."""

    def fresh(self) -> str:
        """For a download, which cannot say that it is out of date."""
        if self.job and self.job.state == JobState.FAILED:
            raise Conflict(f"Counting failed. {self.job.error}", code="failed")
        if self.stale or self.content is None:
            raise Counting
        return self.content


def maker(kind: str) -> Callable[[Maker], Maker]:
    """For use in a `tasks` module. It gets the project, a progress callback and the arguments."""

    def register(make: Maker) -> Maker:
        _makers[kind] = make
        return make

    return register


def inputs(basis: Basis, runs: Sequence[Run], *more: object) -> object:
    """Every report starts here, so none can give a total of a diagnosis."""
    for run in runs:
        if run.limited:
            require_contender(run)
    return [basis.version(), [(run.pk, run.version) for run in runs], more]


def ask(
    project: Project, kind: str, inputs: object, good_for: timedelta | None = None, **arguments: Any
) -> Dated:
    """It measures nothing, but starts one job, however many ask, if the report is behind.

    With `good_for`, it also falls behind that long after it was finished.
    """
    key, wanted = _digest([kind, arguments]), _edition() + _digest(inputs)[:48]
    reports = Report.objects.filter(project=project, key=key)
    report = reports.select_related("job").first()
    if report is None or _needs_job(report, wanted, good_for):
        with transaction.atomic():
            report, _ = Report.objects.select_for_update().get_or_create(
                project=project, key=key, defaults={"kind": kind, "arguments": arguments}
            )
            if _needs_job(report, wanted, good_for):
                rest = rest_left(report.job, report.made_at)
                report.job = enqueue("runs.report", delay=rest, report_id=report.pk)
                report.wanted = wanted
                report.save(update_fields=["wanted", "job"])
    stale = _behind(report, wanted, good_for)
    content = report.content if report.made_from.startswith(_edition()) else None
    return Dated(content, report.made_at if content else None, stale, report.job if stale else None)


def make(report_id: int, progress: Progress) -> None:
    stored = Report.objects.filter(pk=report_id, project__deleted=False)
    if report := stored.select_related("project").defer("content").first():
        began = timezone.now()
        content = _makers[report.kind](report.project, progress, **report.arguments)
        stored.update(content=content.model_dump_json(), made_from=report.wanted, made_at=began)


def _behind(report: Report, wanted: str, good_for: timedelta | None) -> bool:
    if report.made_from != wanted:
        return True
    job = report.job
    ended = job.finished_at if job and job.state == JobState.DONE else report.made_at
    return bool(good_for and ended and timezone.now() - ended >= good_for)


def _needs_job(report: Report, wanted: str, good_for: timedelta | None) -> bool:
    job = report.job
    if not _behind(report, wanted, good_for) or (job and not job.finished):
        return False
    return not (job and report.wanted == wanted and just_failed(job))


@cache
def _edition() -> str:
    """Names the code that makes reports, so that no upgrade leaves an old number or shape."""
    digest = hashlib.sha256()
    for package in (annotate, attribution):
        for file in sorted(Path(package.__path__[0]).rglob("*.py")):
            digest.update(file.read_bytes())
    return digest.hexdigest()[:16]


def _digest(value: object) -> str:
    return hashlib.sha256(orjson.dumps(value, option=orjson.OPT_SORT_KEYS)).hexdigest()
