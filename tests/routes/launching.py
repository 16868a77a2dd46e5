from django.conf import settings

from tests.launching import launch, offer
from tests.routes.table import SIGHTED, STAFF, Route
from tests.scripted_model import Say, ScriptedModel
from tests.study import run_jobs


def a_stopped_run(study):
    """Its one reply failed. The walk's own override of the settings takes the offer back."""
    with ScriptedModel() as server:
        offer(settings, server)
        server.default = Say("MODEL-REASON")
        launch(study, budget_calls=1)
        run_jobs()


_WISH = {"method": "sampling", "models": ["openai:scripted"]}
_BUDGET = {"budget_tokens": 10**6, "budget_calls": 9}
_RUN = {
    "plant": a_stopped_run,
    "values": lambda study: {"run_id": study.project.runs.get(name="Made").pk},
}
_REPLIES = {"reveals": {"GET": SIGHTED, "POST": STAFF}, "shows": ("MODEL-REASON",), **_RUN}
_FORM = {**_WISH, "name": "New", "logs": "all", "against": "live", "view": "full"}

ROUTES = {
    "new-run": Route({"GET": STAFF, "POST": STAFF}, _FORM, **_RUN),
    "run-calls": Route({"GET": STAFF, "POST": STAFF}, {"resume": "", **_BUDGET}, **_RUN),
    "run-replies": Route({"GET": STAFF, "POST": STAFF}, {"reveal": ""}, **_REPLIES),
    "api-new-run": Route({"GET": STAFF, "POST": STAFF}, {"name": "N", **_WISH, **_BUDGET}, **_RUN),
    "api-run-estimate": Route({"POST": STAFF}, _WISH, **_RUN),
    "api-run-calls": Route({"GET": STAFF}, **_RUN),
    "api-run-cancel": Route({"POST": STAFF}, **_RUN),
    "api-run-resume": Route({"POST": STAFF}, _BUDGET, **_RUN),
    "api-run-retry": Route({"POST": STAFF}, _BUDGET, **_RUN),
    "api-run-failures": Route({"GET": STAFF}, **_RUN),
    "api-run-replies": Route({"GET": SIGHTED, "POST": STAFF}, **_REPLIES),
}
