"""Sharing a run's samples among the workers.

A run keeps one job waiting. Whichever thread takes that job queues the next, so the run spreads to
every free thread of every worker, yet any other job has at most one of its jobs ahead of it.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import F

from annotate.jobs.models import JobState
from annotate.jobs.services import enqueue
from annotate.launching import tries
from annotate.launching.models import Launch, Shift, Stop, Try
from annotate.runs import samples
from annotate.runs.models import Run, RunState
from annotate.runs.services import set_state
from attribution.labels import Prediction

RETRIED = "The failed samples were tried again. The rest of the run has not been made."


class ShiftOver(Exception):
    """Ends a shift from inside a method. Its replies are stored, so nothing is lost."""


@contextmanager
def locked(run_id: int) -> Iterator[Launch]:
    """The run's launch as it is now, in a transaction."""
    with transaction.atomic():
        list(Run.objects.select_for_update().filter(pk=run_id).values_list("pk"))
        launch = Launch.objects.select_related("run__project").filter(pk=run_id).first()
        if launch is None:
            raise ShiftOver
        yield launch


def is_working(launch: Launch) -> bool:
    project = launch.run.project
    return launch.run.state == RunState.WORKING and not (project.archived or project.deleted)


def stop(launch: Launch, why: Stop, trouble: str) -> None:
    """Hold the lock. The first reason stands. A run that has every sample is ready instead."""
    run = launch.run
    if run.state != RunState.WORKING:
        return
    tries.drop_retired(launch)
    if tries.unmade(run).exists():
        launch.stop = why
        launch.save(update_fields=["stop"])
        set_state(run, RunState.STOPPED, trouble)
    else:
        note = f"The retry ended early. {trouble}" if run.tries.exists() else ""
        tries.drop(run, run.tries.all())
        set_state(run, RunState.READY, note)


def add(run: Run) -> None:
    shift = Shift.objects.create(run=run)
    kind = "launching.shift" if run.model else "launching.compute"
    shift.job = enqueue(kind, shift_id=shift.pk, run_id=run.pk)
    shift.save(update_fields=["job"])


def claim(shift: Shift) -> Try | None:
    """The sample that the shift had before a crash, or else the next that nobody has."""
    with locked(shift.run_id) as launch:
        _count_lost_call(shift)
        if not is_working(launch):
            return None
        tries.drop_retired(launch)
        mine = shift.tries.first() or tries.next_free(launch)
        if mine is None:
            return None
        if mine.more:
            launch.run.tries.create(log_id=mine.log_id, number=mine.number + 1, more=mine.more - 1)
        mine.shift, mine.more = shift, 0
        mine.save(update_fields=["shift", "more"])
        _keep_one_waiting(launch)
        return mine


def deliver(made: Try, prediction: Prediction, asked_at: float | None) -> None:
    """If the run has stopped meanwhile, resuming makes the sample again from its stored replies."""
    with locked(made.run_id) as launch:
        if is_working(launch) and Try.objects.filter(pk=made.pk).delete()[0]:
            samples.store(launch.run, [(made.log_id, prediction)])
            if prediction.usage and prediction.usage.calls:
                with tries.changing_setbacks(launch) as every:
                    setbacks = every[made.number % len(every)]
                    tries.fail(launch.run, setbacks.answered(str(made.log_id), asked_at))


def hold(shift: Shift, unserved: Try, failed: Prediction, trouble: str) -> None:
    """Set a sample aside until other logs show whether its error is its own or an outage."""
    with locked(shift.run_id) as launch:
        Shift.objects.filter(pk=shift.pk).update(reserved=None)
        own = Try.objects.filter(pk=unserved.pk)
        if is_working(launch) and own.update(shift=None, held=failed.model_dump_json()):
            with tries.changing_setbacks(launch) as every:
                setbacks = every[unserved.number % len(every)]
                log, work = str(unserved.log_id), str(unserved.pk)
                tries.fail(launch.run, setbacks.erred(log, work, trouble))


def end(shift: Shift, error: str = "", *, died: bool = False) -> None:
    """Give up the shift's sample, and leave the run stopped, finished or to a later shift."""
    with locked(shift.run_id) as launch:
        if died:
            _count_lost_call(shift)
        if error:
            # It goes to the back, so that one log that upsets a server cannot bar all the rest.
            shift.tries.update(setbacks=F("setbacks") + 1)
            stop(launch, Stop.ERROR, error)
        Shift.objects.filter(pk=shift.pk).delete()
        run = launch.run
        if not is_working(launch):
            gone = "deleted" if run.project.deleted else "archived"
            stop(launch, Stop.CANCELLED, f"The project was {gone}.")
        else:
            _hand_on(launch)


def _hand_on(launch: Launch) -> None:
    tries.drop_retired(launch)
    under_way = tries.wanted(launch).exclude(shift=None).exists()
    if outage := next((each for each in tries.setbacks_of(launch) if each.outage), None):
        # Errors come faster than replies, so one that is under way may yet disprove it.
        if not under_way:
            stop(launch, Stop.ERROR, outage.trouble)
    elif under_way or tries.free(launch).exists():
        _keep_one_waiting(launch)
    else:
        _finish(launch)


def _finish(launch: Launch) -> None:
    run = launch.run
    with tries.changing_setbacks(launch) as every:
        for setbacks in every:
            tries.fail(run, setbacks.finish())
    if tries.wanted(launch).exists():
        stop(launch, Stop.ERROR, next(each.trouble for each in every if each.held))
    elif tries.unmade(run).exists():
        set_state(run, RunState.STOPPED, RETRIED)
    else:
        tries.drop(run, run.tries.all())
        set_state(run, RunState.READY)


def _keep_one_waiting(launch: Launch) -> None:
    # A job that waits to be retried counts, so that a lasting fault breeds no more jobs.
    waiting = launch.run.shifts.filter(job__state=JobState.QUEUED)
    if not waiting.exists() and tries.free(launch).exists():
        add(launch.run)


def _count_lost_call(shift: Shift) -> None:
    if Shift.objects.filter(pk=shift.pk, reserved__gt=0).update(reserved=None):
        Launch.objects.filter(pk=shift.run_id).update(lost_calls=F("lost_calls") + 1)
