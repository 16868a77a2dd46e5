from tests.routes.table import SIGHTED, STAFF, Route
from tests.runs import a_planted_run
from tests.study import run_jobs


def the_run(study):
    return {"run_id": a_planted_run(study).pk}


def counted(study):
    study.researcher.call("GET", f"runs/{a_planted_run(study).pk}/people/")
    run_jobs()


_LOG = {
    "reveals": {"GET": SIGHTED, "POST": STAFF},
    "shows": ("PEER-REASON", "PEER-ACTION", "MERGED-GOLD", "MODEL-REASON", "MODEL-ACTION"),
    "plant": a_planted_run,
}
_RUN = {"values": the_run, "plant": counted}

ROUTES = {
    "compare-log": Route({"GET": STAFF, "POST": STAFF}, {"reveal": ""}, **_LOG),
    "api-compare-log": Route({"GET": SIGHTED, "POST": STAFF}, **_LOG),
    "run-people": Route({"GET": STAFF}, **_RUN),
    "api-run-people": Route({"GET": STAFF}, **_RUN),
    "run-logs": Route({"GET": STAFF, "POST": STAFF}, {"reveal": ""}, **_RUN),
    "api-run-logs": Route({"GET": STAFF, "POST": STAFF}, **_RUN),
}
