"""Starting, cancelling and following the merging of a whole project."""

from datetime import datetime
from typing import Literal

from django.db import transaction
from django.utils import timezone

from annotate.gold import merges
from annotate.gold.models import MergeRun
from annotate.jobs.models import Job, JobState
from annotate.jobs.services import enqueue
from annotate.projects import members
from annotate.projects.access import require_unarchived
from annotate.projects.models import Project
from annotate.refusals import Conflict
from attribution.values import Value

RunState = Literal["queued", "running", "cancelling", "cancelled", "failed", "done"]


class MergeProgress(Value):
    """Its figures are totals, which name no log and no step."""

    state: RunState
    error: str
    done: int
    total: int | None
    """Null until the steps are counted."""
    merged: int
    verbatim: int
    calls: int
    input_tokens: int
    output_tokens: int
    started_at: datetime

    @property
    def under_way(self) -> bool:
        return self.state in ("queued", "running", "cancelling")


def start(project: Project) -> MergeRun:
    """It resumes a run that was cut short, and joins one that is under way."""
    require_unarchived(project)
    merges.required_model()
    with transaction.atomic():
        members.lock(project)
        run = _latest(project)
        if run and run.cancelled and _withdraw(run):
            run = _latest(project)
        if run is None or _state(run) == "done":
            run = project.merge_runs.create()
        elif _state(run) == "cancelling":
            raise Conflict("The merge is still stopping. Resume it once its last call is answered.")
        elif _state(run) in ("queued", "running"):
            return run
        run.cancelled, run.job = False, enqueue("gold.merge_project", run_id=run.pk)
        run.save(update_fields=["cancelled", "job"])
        return run


def cancel(project: Project) -> None:
    """The step that the model is working on is finished and kept."""
    with transaction.atomic():
        members.lock(project)
        if (run := _latest(project)) and _state(run) in ("queued", "running"):
            run.cancelled = True
            run.save(update_fields=["cancelled"])
            _withdraw(run)


def progress_of(project: Project) -> MergeProgress | None:
    """Of the latest run."""
    run = _latest(project)
    if run is None or run.job is None:
        return None
    return MergeProgress(
        state=_state(run),
        error="" if run.cancelled else run.job.error,
        done=run.merged + run.verbatim,
        total=run.total,
        merged=run.merged,
        verbatim=run.verbatim,
        calls=run.calls,
        input_tokens=run.input_tokens,
        output_tokens=run.output_tokens,
        started_at=run.created_at,
    )


def _latest(project: Project) -> MergeRun | None:
    return project.merge_runs.select_related("job").order_by("pk").last()


def _withdraw(run: MergeRun) -> bool:
    """End a job that no worker has, so that a cancellation need not wait for one."""
    unclaimed = Job.objects.filter(pk=run.job_id or 0, state=JobState.QUEUED)
    return bool(unclaimed.update(state=JobState.DONE, finished_at=timezone.now()))


def _state(run: MergeRun) -> RunState:
    job = run.job
    if job is None or not job.finished:
        if run.cancelled:
            return "cancelling"
        return "running" if job and job.state == JobState.RUNNING else "queued"
    if run.cancelled:
        return "cancelled"
    return "failed" if job.state == JobState.FAILED else "done"
