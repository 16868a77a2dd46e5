from annotate.agreement import snapshots, statistics, tallies
from annotate.jobs.registry import Queue, job
from annotate.jobs.running import Progress
from annotate.projects.models import Project


@job("agreement.recount", Queue.QUICK)
def recount(progress: Progress, log_ids: list[int]) -> None:
    tallies.recount(log_ids)
    for project in Project.objects.filter(logs__in=log_ids).distinct():
        snapshots.follow_votes(project)


@job("agreement.snapshot", Queue.QUICK)
def snapshot(progress: Progress, project_id: int) -> None:
    filtered_snapshot(progress, project_id, key="")


@job("agreement.filtered_snapshot", Queue.BULK)  # many at once must not hold up the recounts
def filtered_snapshot(progress: Progress, project_id: int, key: str) -> None:
    if project := Project.objects.filter(pk=project_id, deleted=False).first():
        statistics.take_snapshot(project, key)
