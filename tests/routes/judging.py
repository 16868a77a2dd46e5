from django.conf import settings

from annotate.judging import services
from tests.judging import scoring
from tests.launching import offer
from tests.routes.runs import the_run
from tests.routes.table import SIGHTED, STAFF, Route
from tests.runs import a_planted_run
from tests.scripted_model import ScriptedModel
from tests.study import run_jobs


def a_judged_run(study):
    """The judge repeats what it read, as a real one may."""
    run = a_planted_run(study)
    with ScriptedModel() as server:
        # The planted study has `settings` overridden, so this is undone after the test.
        offer(settings, server)
        server.default = scoring(7, rationale="MODEL-REASON is like MERGED-GOLD")
        services.start(study.researcher.member, run, "openai:scripted", 100_000)
        run_jobs()
    study.admin.call("GET", f"runs/{run.pk}/judge/")
    study.admin.call("GET", f"runs/{run.pk}/judge/estimate/?model=openai:scripted")
    run_jobs()


def route(allowed, **more):
    return Route(allowed, values=the_run, plant=a_judged_run, **more)


SHOWN = ("MERGED-GOLD", "MODEL-REASON", "MODEL-ACTION")

ROUTES = {
    "judge": route({"GET": STAFF, "POST": STAFF}, body={"reveal": ""}),
    "judge-cancel": route({"POST": STAFF}),
    "judge-verdicts": route(
        {"GET": STAFF, "POST": STAFF},
        body={"reveal": ""},
        reveals={"GET": SIGHTED, "POST": STAFF},
        shows=SHOWN,
    ),
    "api-judge": route(
        {"GET": SIGHTED, "POST": SIGHTED}, body={"model": "openai:scripted", "budget_tokens": 1000}
    ),
    "api-judge-estimate": route({"GET": SIGHTED}),
    "api-judge-cancel": route({"POST": STAFF}),
    "api-judge-verdicts": route(
        {"GET": STAFF, "POST": STAFF}, reveals={"GET": SIGHTED, "POST": STAFF}, shows=SHOWN
    ),
}
