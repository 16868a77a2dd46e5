from django.conf import settings

from annotate.gold import merges
from annotate.jobs.registry import Queue, job
from annotate.jobs.running import Progress, TryLater
from annotate.jobs.services import enqueue
from annotate.logs.models import Log
from annotate.refusals import Refusal
from attribution.llm import ModelError


@job("gold.refresh", Queue.QUICK)
def refresh(progress: Progress, log_ids: list[int]) -> None:
    logs = Log.objects.filter(pk__in=log_ids)
    if settings.MERGE_MODEL:
        for log_id in logs.filter(submitted__gt=1).values_list("pk", flat=True):
            enqueue("gold.merge", log_id=log_id)


@job("gold.merge", Queue.MODELS)
def merge(progress: Progress, log_id: int) -> None:
    log = Log.objects.filter(pk=log_id, retired=False, project__deleted=False).first()
    if log and (model := merges.merge_model()):
        try:
            for _ in merges.merge_log(log, model):
                progress(0)  # a point at which to stop, if the worker is stopping
        except ModelError as error:
            raise (TryLater if error.temporary else Refusal)(str(error)) from None
