"""One shift: making samples until none is left, the run stops, or another job needs the thread."""

import logging
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from annotate.jobs.queries import waiting_on
from annotate.jobs.registry import Queue
from annotate.jobs.running import Progress
from annotate.launching import judges, plans, shifts
from annotate.launching.ledger import DatabaseLedger
from annotate.launching.models import Launch, Shift
from annotate.logs import storage
from annotate.logs.models import Log
from annotate.refusals import Refusal
from annotate.runs.variants import WEIGHTS_NAME
from attribution.llm import ModelError
from attribution.methods import run_sample
from attribution.methods.sample import Unserved

SHORTEST_SHIFT_SECONDS = 1.0

logger = logging.getLogger(__name__)


@dataclass
class _Watch:
    shift: Shift
    progress: Progress
    since: float | None = None
    """Its first call. Time spent on stored replies does not count, so every shift gets on."""

    def check_in(self) -> None:
        self.progress(0)
        launch = Launch.objects.select_related("run__project").filter(pk=self.shift.run_id).first()
        if launch is None or not shifts.is_working(launch):
            raise shifts.ShiftOver
        if self.since is None:
            self.since = time.monotonic()
        elif time.monotonic() - self.since >= SHORTEST_SHIFT_SECONDS:
            own = launch.run.shifts.values("job")
            if waiting_on(Queue.MODELS).exclude(pk__in=own).exists():
                raise shifts.ShiftOver


def work(shift_id: int, progress: Progress, make: Callable[[Shift, Progress], None]) -> None:
    if (shift := Shift.objects.select_related("run").filter(pk=shift_id).first()) is None:
        return
    error = ""
    try:
        make(shift, progress)
    except shifts.ShiftOver:
        pass
    except Refusal as refusal:
        error = refusal.message
    except ModelError as fault:  # the SDK has retried already, so the job does not
        error = _trouble(shift, fault)
    with suppress(shifts.ShiftOver):
        shifts.end(shift, error)


def give_up(error: str, shift_id: int, run_id: int = 0) -> None:
    """The shift's job has failed for good."""
    if shift := Shift.objects.filter(pk=shift_id).first():
        with suppress(shifts.ShiftOver):
            shifts.end(shift, f"One of the run’s jobs failed. {error}", died=True)


def make_samples(shift: Shift, progress: Progress) -> None:
    watch, recipe = _Watch(shift, progress), None
    while sample := shifts.claim(shift):
        progress(0)
        recipe = recipe or plans.recipe_of(shift.run)
        for log in storage.load(list(Log.objects.filter(pk=sample.log_id))):
            ledger = DatabaseLedger(shift, sample, watch.check_in)
            try:
                prediction = run_sample(
                    recipe.method,
                    log,
                    recipe.model_for(sample.number),
                    settings=recipe.settings,
                    sample=sample.number,
                    ledger=ledger,
                )
            except Unserved as error:
                shifts.hold(shift, sample, error.prediction, _trouble(shift, error))
            else:
                shifts.deliver(sample, prediction, ledger.asked_at)


def _trouble(shift: Shift, error: ModelError) -> str:
    cause = str(error)
    if judge := shift.run.settings.get(WEIGHTS_NAME):
        logger.warning("The run %s of the judge %s met an error: %s", shift.run_id, judge, cause)
        cause = judges.without_folders(judge, cause)
    return f"{cause} That may pass; resume the run then." if error.temporary else cause
