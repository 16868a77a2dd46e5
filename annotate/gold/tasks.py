from typing import Any

from django.conf import settings

from annotate.gold import exports, merges, statistics
from annotate.gold.models import Export
from annotate.jobs.registry import Queue, job
from annotate.jobs.running import Progress, TryLater
from annotate.jobs.services import enqueue
from annotate.logs.models import Log
from annotate.projects.models import Project
from annotate.refusals import Refusal
from attribution.llm import ModelError

_SNAPSHOT_DELAY_SECONDS = 2


@job("gold.refresh", Queue.QUICK)
def refresh(progress: Progress, log_ids: list[int]) -> None:
    statistics.recount(log_ids)
    logs = Log.objects.filter(pk__in=log_ids)
    for project_id in set(logs.values_list("project", flat=True)):
        enqueue("gold.snapshot", delay=_SNAPSHOT_DELAY_SECONDS, project_id=project_id)
    if settings.MERGE_MODEL:
        for log_id in logs.filter(submitted__gt=1).values_list("pk", flat=True):
            enqueue("gold.merge", log_id=log_id)


@job("gold.snapshot", Queue.QUICK)
def snapshot(progress: Progress, project_id: int) -> None:
    if project := Project.objects.filter(pk=project_id, deleted=False).first():
        statistics.take_snapshot(project)


@job("gold.merge", Queue.MODELS)
def merge(progress: Progress, log_id: int) -> None:
    log = Log.objects.filter(pk=log_id, retired=False, project__deleted=False).first()
    if log and (model := merges.merge_model()):
        try:
            for _ in merges.merge_log(log, model):
                progress(0)  # a point at which to stop, if the worker is stopping
        except ModelError as error:
            raise (TryLater if error.temporary else Refusal)(str(error)) from None


@job("gold.export", Queue.BULK)
def export(progress: Progress, export_id: int) -> dict[str, Any]:
    return exports.write_export(Export.objects.get(pk=export_id), progress).model_dump()
