"""A shift of a method with no model: no budget and no ledger, and many logs at once."""

from annotate.jobs.running import Progress
from annotate.launching import plans, shifts, training, tries
from annotate.launching.models import Shift
from annotate.logs import storage
from annotate.logs.models import Log
from annotate.runs import samples
from attribution.llm.recording import NoLedger
from attribution.methods import run_sample

_LOGS_AT_ONCE = 50


def make_samples(shift: Shift, progress: Progress) -> None:
    """Two shifts may overlap after a resumption. They make the same samples, so no harm is done."""
    if not (waiting := _next(shift)):
        return
    recipe = plans.recipe_of(shift.run)
    method = training.trained(shift.run, progress) if recipe.learns else recipe.method
    while waiting:
        rows, made = list(Log.objects.filter(pk__in=waiting)), []
        for row, log in zip(rows, storage.load(rows), strict=True):
            progress(0)
            found = run_sample(
                method, log, None, settings=recipe.settings, sample=0, ledger=NoLedger()
            )
            made.append((row.pk, found))
        with shifts.locked(shift.run_id) as launch:
            if shifts.is_working(launch):
                samples.store(launch.run, made)
                launch.run.tries.filter(log__in=waiting).delete()
        waiting = _next(shift)


def _next(shift: Shift) -> list[int]:
    with shifts.locked(shift.run_id) as launch:
        if not shifts.is_working(launch):
            return []
        tries.drop_retired(launch)
        waiting = tries.wanted(launch).order_by("log").values_list("log", flat=True)
        return list(waiting[:_LOGS_AT_ONCE])
