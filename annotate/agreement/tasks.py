from annotate.agreement import statistics
from annotate.jobs.registry import Queue, job
from annotate.jobs.running import Progress
from annotate.jobs.services import enqueue
from annotate.logs.models import Log
from annotate.projects.models import Project

_SNAPSHOT_DELAY_SECONDS = 2


@job("agreement.recount", Queue.QUICK)
def recount(progress: Progress, log_ids: list[int]) -> None:
    statistics.recount(log_ids)
    for project_id in set(Log.objects.filter(pk__in=log_ids).values_list("project", flat=True)):
        enqueue("agreement.snapshot", delay=_SNAPSHOT_DELAY_SECONDS, project_id=project_id)


@job("agreement.snapshot", Queue.QUICK)
def snapshot(progress: Progress, project_id: int) -> None:
    if project := Project.objects.filter(pk=project_id, deleted=False).first():
        statistics.take_snapshot(project)
