from annotate.jobs.registry import Queue, job
from annotate.jobs.running import Progress
from annotate.runs import bringing, ensembles, intake, reports
from annotate.runs.models import Run, RunState


@job("runs.report", Queue.BULK)
def report(progress: Progress, report_id: int) -> None:
    reports.make(report_id, progress)


def _give_up(error: str, run_id: int, **others: object) -> None:
    if run := _working(run_id):
        intake.fail(run, error)


@job("runs.read", Queue.BULK, on_failure=_give_up)
def read(progress: Progress, run_id: int) -> None:
    if run := _working(run_id):
        bringing.read(run, progress)


@job("runs.pool", Queue.BULK, on_failure=_give_up)
def pool(progress: Progress, run_id: int, parts: list[tuple[int, int]]) -> None:
    if run := _working(run_id):
        ensembles.copy_samples(run, dict(parts), progress)


def _working(run_id: int) -> Run | None:
    return Run.objects.filter(pk=run_id, state=RunState.WORKING).first()
