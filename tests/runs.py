"""Runs in a study."""

from annotate.runs import samples, services
from annotate.runs.models import RunSource, RunState
from attribution.labels import Prediction


def a_sample(log, *steps, sample=0, **fields):
    """Each step is a number, or the fields of a predicted step."""
    entries = [{"step": step} if isinstance(step, int) else step for step in steps]
    return Prediction(log=log, sample=sample, steps=entries, **fields)


def add_run(study, *predictions, name="A run", **described):
    run = services.create_run(study.project, RunSource.BROUGHT, name=name, by=None, **described)
    samples.store(run, [(study.log(each.log).pk, each) for each in predictions])
    services.set_state(run, RunState.READY)
    run.refresh_from_db()
    return run


def a_planted_run(study):
    """For the tables of routes: the one run of the planted study."""
    found = study.project.runs.filter(name="Planted").first()
    step = {"step": 1, "reason": "MODEL-REASON", "ideal_action": "MODEL-ACTION"}
    tries = [a_sample("one", step), a_sample("one", step, 2, sample=1)]
    return found or add_run(study, *tries, name="Planted", against="live:1")
