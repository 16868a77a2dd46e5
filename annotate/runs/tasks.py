from annotate.jobs.registry import Queue, job
from annotate.jobs.running import Progress
from annotate.runs import reports


@job("runs.report", Queue.BULK)
def report(progress: Progress, report_id: int) -> None:
    reports.make(report_id, progress)
