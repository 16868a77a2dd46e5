from annotate.jobs.running import Progress
from annotate.prelabeling import unreached
from annotate.projects.models import Project
from annotate.runs import reports
from annotate.runs.queries import run_of


@reports.maker("prelabeling.summary")
def summary(project: Project, progress: Progress, run_id: int) -> unreached.ModelLabels:
    return unreached.summarise(run_of(project, run_id), progress)
