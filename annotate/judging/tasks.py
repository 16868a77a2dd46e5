from annotate.jobs.registry import Queue, job
from annotate.jobs.running import Progress
from annotate.judging import estimates, queries, working
from annotate.launching import catalogue
from annotate.projects.models import Project
from annotate.refusals import NotFound
from annotate.runs import bases, reports
from annotate.runs.queries import run_of


@job("judging.judge", Queue.MODELS)
def judge(progress: Progress, run_id: int, turn: int) -> None:
    working.take_turn(run_id, turn, progress)


@reports.maker("judging.estimate")
def estimate(
    project: Project, progress: Progress, run_id: int, model: str
) -> estimates.JudgeEstimate:
    return estimates.estimate(run_of(project, run_id), catalogue.connected(model), progress)


@reports.maker("judging.opinion")
def opinion(project: Project, progress: Progress, run_id: int) -> queries.Opinion:
    run = run_of(project, run_id)
    if found := queries.opinion_of(run, bases.named(project, run.against), progress=progress):
        return found
    raise NotFound("This run has not been judged.")
