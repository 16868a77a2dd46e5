from annotate.jobs.registry import Queue, job
from annotate.jobs.running import Progress
from annotate.launching import computing, working


@job("launching.shift", Queue.MODELS, keep=False, on_failure=working.give_up)
def shift(progress: Progress, shift_id: int) -> None:
    working.work(shift_id, progress, working.make_samples)


@job("launching.compute", Queue.BULK, keep=False, on_failure=working.give_up)
def compute(progress: Progress, shift_id: int) -> None:
    """For a method with no model, which need not wait behind calls."""
    working.work(shift_id, progress, computing.make_samples)
