from annotate.jobs.registry import Queue, job
from annotate.jobs.running import Progress
from annotate.jobs.services import enqueue
from annotate.oversight import annotators, dashboard, erasing
from annotate.projects.models import Project
from annotate.projects.queries import member_of
from annotate.refusals import Conflict
from annotate.runs import reports

_WAIT_SECONDS = 10


@job("oversight.erase_project", Queue.BULK)
def erase_project(progress: Progress, project_id: int) -> None:
    project = Project.objects.filter(pk=project_id, deleted=True).first()
    if project and erasing.is_busy(project):
        enqueue("oversight.erase_project", delay=_WAIT_SECONDS, project_id=project_id)
    elif project:
        erasing.erase(project, progress)


@reports.maker(dashboard.KIND)
def count_dashboard(project: Project, progress: Progress) -> dashboard.Dashboard:
    return dashboard.count(project)


@reports.maker(annotators.KIND)
def count_annotators(
    project: Project, progress: Progress, viewer_id: int, sight: list[object]
) -> annotators.Everyone:
    viewer = member_of(project, viewer_id)
    if sight != annotators.sight_of(viewer):
        raise Conflict("Your role or screening changed meanwhile.")
    return annotators.count(viewer)
