from annotate.jobs.registry import Queue, job
from annotate.jobs.running import Progress
from annotate.launching import working


@job("launching.shift", Queue.MODELS, keep=False, on_failure=working.give_up)
def shift(progress: Progress, shift_id: int) -> None:
    working.work(shift_id, progress)
