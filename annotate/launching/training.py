"""Training the ranker for a run, and handing its weights out."""

from annotate.jobs.running import Progress
from annotate.launching import shifts
from annotate.launching.models import Training
from annotate.launching.plans import Recipe
from annotate.runs import bases
from annotate.runs.models import Run, RunState
from annotate.runs.services import set_state
from attribution.methods import Method


def trained(run: Run, recipe: Recipe, progress: Progress) -> Method:
    """The first weights to be stored stand, so all of a run's samples come from the same."""
    from attribution.methods.ranker import Ranker
    from attribution.methods.ranker.training import Weights

    stored = Training.objects.filter(run=run).first() or _train(run, progress)
    return Ranker(Weights.loads(bytes(stored.weights)))


def _train(run: Run, progress: Progress) -> Training:
    from attribution.methods.ranker.training import fit

    basis = bases.named(run.project, run.settings["trained_on"])
    rows = dict(basis.logs().values_list("name", "pk"))
    logs = [log for log in basis.each(basis.logs(), progress) if log.id in rows]
    try:
        weights = fit(logs, options={}, progress=lambda line: progress(0)).dumps()
    except ValueError as error:
        with shifts.locked(run.pk) as launch:
            if shifts.is_working(launch):
                trouble = f"It could not be trained on {basis.label}. {error}"
                set_state(launch.run, RunState.FAILED, trouble)
                launch.run.tries.all().delete()
        raise shifts.ShiftOver from None
    with shifts.locked(run.pk) as launch:
        if launch.run.project.deleted:
            raise shifts.ShiftOver
        learned = {"weights": weights, "logs": [rows[log.id] for log in logs]}
        return Training.objects.get_or_create(run=run, defaults=learned)[0]
