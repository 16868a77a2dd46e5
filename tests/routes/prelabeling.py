from annotate.prelabeling import unreached
from tests.routes.table import ADMINS, STAFF, Route
from tests.runs import a_sample, add_run
from tests.study import run_jobs


def a_run_on_the_spare_log(study):
    step = {"step": 1, "reason": "MODEL-REASON", "ideal_action": "MODEL-ACTION"}
    tries = [a_sample("one", step), a_sample("spare", step), a_sample("spare", 2, sample=1)]
    unreached.summary(add_run(study, *tries, name="Wider", against="live:1"))
    run_jobs()


def route(allowed, **more):
    def values(study):
        return {"run_id": study.project.runs.get(name="Wider").pk}

    return Route(allowed, values=values, plant=a_run_on_the_spare_log, **more)


def download(confirmed):
    return route(
        {"POST": STAFF},
        body={"format": "jsonl", "confirmed": confirmed},
        reveals={"POST": STAFF if confirmed else STAFF - {"blind_admin"}},
        shows=("MODEL-REASON", "MODEL-ACTION"),
    )


ROUTES = {
    "model-labels": route({"GET": STAFF}),
    "model-labels-file": download(confirmed=False),
    "model-labels-front": route({"POST": ADMINS}, body={"logs": 1}),
    "api-model-labels": route({"GET": STAFF}),
    "api-model-labels-file": download(confirmed=True),
    "api-model-labels-front": route(
        {"GET": STAFF, "POST": ADMINS, "DELETE": ADMINS}, body={"logs": 1}
    ),
}
