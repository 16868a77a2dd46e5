from annotate.jobs.registry import Queue, job
from annotate.jobs.running import Progress
from annotate.launching import computing, working


@job("launching.shift", Queue.MODELS, keep=False, on_failure=working.give_up)
def shift(progress: Progress, shift_id: int, run_id: int = 0) -> None:
    """The jobs page finds the run by `run_id`, since a shift goes when it fails."""
    working.work(shift_id, progress, working.make_samples)


@job("launching.compute", Queue.BULK, keep=False, on_failure=working.give_up)
def compute(progress: Progress, shift_id: int, run_id: int = 0) -> None:
    """For a method with no model, which need not wait behind calls."""
    working.work(shift_id, progress, computing.make_samples)
