from tests.routes.table import STAFF, Route
from tests.runs import a_planted_run


def the_run(study):
    return {"run_id": a_planted_run(study).pk}


ROUTES = {
    "runs": Route({"GET": STAFF}, plant=a_planted_run),
    "run": Route({"GET": STAFF}, values=the_run, plant=a_planted_run),
}
