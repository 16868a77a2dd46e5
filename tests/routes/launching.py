from django.conf import settings

from annotate.launching.models import Training
from tests.launching import launch, offer
from tests.routes.table import SIGHTED, STAFF, Route
from tests.runs import a_planted_run
from tests.scripted_model import Say, ScriptedModel
from tests.study import run_jobs


def a_stopped_run(study):
    """Its one reply failed. The walk's own override of the settings takes the offer back."""
    with ScriptedModel() as server:
        offer(settings, server)
        server.default = Say("MODEL-REASON")
        launch(study, budget_calls=1)
        run_jobs()


def a_trained_run(study):
    run, learned = a_planted_run(study), {"logs": [study.log("one").pk], "weights": b"MODEL-REASON"}
    Training.objects.get_or_create(run=run, defaults=learned)
    return {"run_id": run.pk}


_WISH = {"method": "sampling", "models": ["openai:scripted"]}
_BUDGET = {"budget_tokens": 10**6, "budget_calls": 9}
_RUN = {
    "plant": a_stopped_run,
    "values": lambda study: {"run_id": study.project.runs.get(name="Made").pk},
}
_REPLIES = {"reveals": {"GET": SIGHTED, "POST": STAFF}, "shows": ("MODEL-REASON",), **_RUN}
_WEIGHTS = _REPLIES | {"plant": a_trained_run, "values": a_trained_run}
_FORM = {**_WISH, "name": "New", "logs": "all", "against": "live", "view": "full"}

ROUTES = {
    "new-run": Route({"GET": STAFF, "POST": STAFF}, _FORM, **_RUN),
    "run-calls": Route({"GET": STAFF, "POST": STAFF}, {"resume": "", **_BUDGET}, **_RUN),
    "run-replies": Route({"GET": STAFF, "POST": STAFF}, {"reveal": ""}, **_REPLIES),
    "run-weights": Route({"GET": STAFF, "POST": STAFF}, {"reveal": ""}, **_WEIGHTS),
    "api-run-weights": Route({"GET": SIGHTED, "POST": STAFF}, **_WEIGHTS),
    "api-new-run": Route({"GET": STAFF, "POST": STAFF}, {"name": "N", **_WISH, **_BUDGET}, **_RUN),
    "api-run-estimate": Route({"POST": STAFF}, _WISH, **_RUN),
    "api-run-calls": Route({"GET": STAFF}, **_RUN),
    "api-run-cancel": Route({"POST": STAFF}, **_RUN),
    "api-run-resume": Route({"POST": STAFF}, _BUDGET, **_RUN),
    "api-run-retry": Route({"POST": STAFF}, _BUDGET, **_RUN),
    "api-run-failures": Route({"GET": STAFF}, **_RUN),
    "api-run-replies": Route({"GET": SIGHTED, "POST": STAFF}, **_REPLIES),
}
