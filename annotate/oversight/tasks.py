from annotate.jobs.registry import Queue, job
from annotate.jobs.running import Progress
from annotate.jobs.services import enqueue
from annotate.oversight import erasing
from annotate.projects.models import Project

_WAIT_SECONDS = 10


@job("oversight.erase_project", Queue.BULK)
def erase_project(progress: Progress, project_id: int) -> None:
    project = Project.objects.filter(pk=project_id, deleted=True).first()
    if project and erasing.is_busy(project):
        enqueue("oversight.erase_project", delay=_WAIT_SECONDS, project_id=project_id)
    elif project:
        erasing.erase(project, progress)
