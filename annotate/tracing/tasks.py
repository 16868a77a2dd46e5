from annotate.jobs.registry import Queue, job
from annotate.jobs.running import Progress
from annotate.projects.models import Project
from annotate.tracing import gathering, retention


@job(gathering.JOB, Queue.BULK, keep=False, on_failure=gathering.give_up)
def gather(progress: Progress, trace_id: int) -> None:
    gathering.gather(trace_id)


def _next_round(error: str, project_id: int) -> None:
    retention.schedule(project_id)


@job(retention.JOB, Queue.BULK, keep=False, on_failure=_next_round)
def drop_spans(progress: Progress, project_id: int) -> None:
    if project := Project.objects.filter(pk=project_id, deleted=False).first():
        retention.drop_old_spans(project, progress)
