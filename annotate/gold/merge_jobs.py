"""The work of merging one log after a submission, or a whole project.

The two never work on one log at once, or they would pay for the same step. Each first says where
it is and then looks for the other: a log's job steps back, and a project's waits.
"""

import time
from dataclasses import dataclass

from django.db.models import F, QuerySet
from django.db.models.functions import Now

from annotate.gold import merges
from annotate.gold.models import MergeRun
from annotate.gold.tallies import LOGS_AT_ONCE
from annotate.jobs.models import Job, JobState
from annotate.jobs.running import Progress
from annotate.jobs.services import enqueue
from attribution.llm import Budget, Model, Question, Reply
from attribution.llm.model import Shape

_STEP_BACK_SECONDS = 5
_LOOK_AGAIN_SECONDS = 0.2


@dataclass(frozen=True)
class _Metered:
    """Counts each reply as it comes, so that a step that fails halfway is counted too."""

    model: Model
    run: QuerySet[MergeRun]

    @property
    def name(self) -> str:
        return self.model.name

    @property
    def budget(self) -> Budget:
        return self.model.budget

    def ask(self, question: Question[Shape]) -> Reply[Shape]:
        reply = self.model.ask(question)
        self.run.update(
            calls=F("calls") + 1,
            input_tokens=F("input_tokens") + reply.input_tokens,
            output_tokens=F("output_tokens") + reply.output_tokens,
        )
        return reply


def merge_log(log_id: int, progress: Progress) -> None:
    """May raise ModelError."""
    model = merges.merge_model()
    if model is None:
        return
    if MergeRun.objects.filter(at_log=log_id, job__in=_running()).exists():
        enqueue("gold.merge", log_id=log_id, delay=_STEP_BACK_SECONDS)
        return
    rows = list(merges.mergeable().filter(pk=log_id))
    for _, step in merges.waiting(rows, model, asked=False):
        merges.merge_if_waiting(log_id, step.step, model, asked=False)
        progress(0)  # a point at which to stop, if the worker is stopping


def merge_project(run_id: int, progress: Progress) -> None:
    """It plans afresh each time that it runs, so it goes on from anywhere. May raise ModelError."""
    run = MergeRun.objects.filter(pk=run_id)
    wanted = run.filter(cancelled=False)
    if (found := wanted.first()) is None:
        return
    model, done = _Metered(merges.required_model(), run), found.merged + found.verbatim
    plan = _plan(found.project_id, model)
    run.update(total=F("merged") + F("verbatim") + len(plan))
    for place, (log_id, step) in enumerate(plan, start=done):
        fraction = place / (done + len(plan))
        progress(fraction)
        run.update(at_log=log_id)
        rival = {"kind": "gold.merge", "arguments__log_id": log_id}
        while _running().filter(**rival).exists() and wanted.exists():
            time.sleep(_LOOK_AGAIN_SECONDS)
            progress(fraction)
        if not wanted.exists():
            return
        merged = merges.merge_if_waiting(log_id, step, model, asked=True)
        if merged is None:  # it was reviewed, merged or unmarked meanwhile
            run.update(total=F("total") - 1)
        elif merged.step.merge.method == "model":
            run.update(merged=F("merged") + 1)
        else:
            run.update(verbatim=F("verbatim") + 1)


def _plan(project_id: int, model: Model) -> list[tuple[int, int]]:
    rows = list(merges.mergeable().filter(project=project_id).order_by("pk"))
    return [
        (row.pk, step.step)
        for start in range(0, len(rows), LOGS_AT_ONCE)
        for row, step in merges.waiting(rows[start : start + LOGS_AT_ONCE], model, asked=True)
    ]


def _running() -> QuerySet[Job]:
    return Job.objects.filter(state=JobState.RUNNING, leased_until__gt=Now())
