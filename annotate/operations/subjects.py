"""What a job belongs to, and what stands in the way of doing it again.

None names or links to a log: that its texts are merged says that two people marked one step.
"""

from dataclasses import dataclass
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet
from django.urls import reverse

from annotate.gold.models import MergeRun, Remerge
from annotate.jobs.models import Job
from annotate.logs.models import Import, Log
from annotate.projects.models import Project
from annotate.releases.models import Export, Release
from annotate.runs.models import Report, Run, RunState
from annotate.tracing.models import Trace, TraceState

_REPLACED = "A later job has taken its place."


@dataclass(frozen=True)
class Subject:
    project: Project | None = None
    name: str = ""
    url: str = ""
    obstacle: str = ""


def of_project(project: Project, job: Job) -> Subject:
    return Subject(project)


def of_log(log: Log, job: Job) -> Subject:
    return Subject(log.project)


def of_import(batch: Import, job: Job) -> Subject:
    obstacle = _unless_held(batch, job)
    if not obstacle and job.kind == "releases.import":
        if batch.replace:
            obstacle = "It could replace labels that have come since. Upload it again if it should."
        elif batch.mask_credentials:
            obstacle = "Its files were deleted, since they were to be masked. Upload them again."
    return Subject(batch.project, batch.kind, batch.get_absolute_url(), obstacle)


def of_originals(batch: Import, job: Job) -> Subject:
    return Subject(batch.project, url=batch.get_absolute_url())


def of_export(export: Export, job: Job) -> Subject:
    """With no address, since its page is for the one who asked."""
    member = export.member
    obstacle = "" if member.is_staff and not member.removed else "Whoever asked has lost access."
    return Subject(member.project, f"{export.format}, for {member.name}", obstacle=obstacle)


def of_release(release: Release, job: Job) -> Subject:
    obstacle = _unless_held(release, job)
    return Subject(release.project, release.name, release.get_absolute_url(), obstacle)


def of_report(report: Report, job: Job) -> Subject:
    return Subject(report.project, obstacle=_unless_held(report, job))


def of_intake(run: Run, job: Job) -> Subject:
    failed = run.state == RunState.FAILED
    obstacle = _unless_held(run.intake, job) or ("" if failed else _REPLACED)
    return Subject(run.project, run.name, run.get_absolute_url(), obstacle)


def of_launch(run: Run, job: Job) -> Subject:
    """A diagnosis is a run of one log, and is named after it."""
    obstacle = "Resume the run on its page, which checks its budget."
    return Subject(run.project, "" if run.limited else run.name, run.get_absolute_url(), obstacle)


def of_judging(run: Run, job: Job) -> Subject:
    url = reverse("judge", args=[run.project.slug, run.pk])
    return Subject(run.project, run.name, url, "Resume judging on its page, with a new budget.")


def merge_runs() -> QuerySet[MergeRun]:
    later = MergeRun.objects.filter(project=OuterRef("project"), pk__gt=OuterRef("pk"))
    return MergeRun.objects.select_related("project").annotate(followed=Exists(later))


def of_merge_run(run: Any, job: Job) -> Subject:
    obstacle = _REPLACED if run.followed else _unless_held(run, job)
    obstacle = obstacle or ("It was cancelled. Resume it on its page." if run.cancelled else "")
    return Subject(run.project, url=reverse("review", args=[run.project.slug]), obstacle=obstacle)


def remerges() -> QuerySet[Remerge]:
    later = Remerge.objects.filter(log=OuterRef("log"), step=OuterRef("step"))
    rows = Remerge.objects.select_related("log__project").defer("log__task", "log__details")
    return rows.annotate(followed=Exists(later.filter(pk__gt=OuterRef("pk"))))


def of_remerge(remerge: Any, job: Job) -> Subject:
    return Subject(remerge.log.project, obstacle=_REPLACED if remerge.followed else "")


def of_trace(trace: Trace, job: Job) -> Subject:
    obstacle = "" if trace.state == TraceState.REFUSED else _REPLACED
    obstacle = obstacle or ("Its spans have been dropped." if trace.dropped else "")
    return Subject(trace.project, url=trace.get_absolute_url(), obstacle=obstacle)


def of_old_spans(project: Project, job: Job) -> Subject:
    return Subject(project, obstacle="The next round is scheduled, and will do its work.")


def _unless_held(owner: Any, job: Job) -> str:
    return "" if owner.job_id == job.pk else _REPLACED
