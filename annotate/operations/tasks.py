from annotate.jobs.registry import Queue, job
from annotate.jobs.running import Progress
from annotate.logs import filing


@job("operations.discard_files", Queue.BULK, keep=False)
def discard_files(progress: Progress, paths: list[str]) -> None:
    filing.delete(paths)
