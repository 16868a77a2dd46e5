from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings

from annotate.gold import merge_jobs, remerging, tallies
from annotate.jobs.registry import Queue, job
from annotate.jobs.running import Progress, TryLater
from annotate.jobs.services import enqueue
from annotate.logs.models import Log
from annotate.refusals import Refusal
from attribution.llm import ModelError


@job("gold.refresh", Queue.QUICK)
def refresh(progress: Progress, log_ids: list[int]) -> None:
    logs = Log.objects.filter(pk__in=log_ids)
    tallies.catch_up(logs)
    if settings.MERGE_MODEL:
        for log_id in logs.filter(submitted__gt=1).values_list("pk", flat=True):
            enqueue("gold.merge", log_id=log_id)


@job("gold.catch_up", Queue.QUICK)
def catch_up(progress: Progress, project_id: int) -> None:
    """For when a project's target changes, and with it which logs are complete."""
    tallies.catch_up(Log.objects.filter(project=project_id))


@job("gold.merge", Queue.MODELS)
def merge(progress: Progress, log_id: int) -> None:
    with _asking_a_model():
        merge_jobs.merge_log(log_id, progress)


@job("gold.merge_project", Queue.MODELS)
def merge_project(progress: Progress, run_id: int) -> None:
    with _asking_a_model():
        merge_jobs.merge_project(run_id, progress)


@job("gold.merge_again", Queue.MODELS)
def merge_again(progress: Progress, remerge_id: int) -> None:
    with _asking_a_model():
        remerging.carry_out(remerge_id)


@contextmanager
def _asking_a_model() -> Iterator[None]:
    try:
        yield
    except ModelError as error:
        raise (TryLater if error.temporary else Refusal)(str(error)) from None
