from tests.routes.table import SIGHTED, STAFF, Route

ROUTES = {
    "log-results": Route(
        {"GET": STAFF, "POST": STAFF}, {"reveal": ""}, reveals={"GET": SIGHTED, "POST": STAFF}
    ),
    "api-results": Route({"GET": SIGHTED, "POST": STAFF}, reveals={"GET": SIGHTED, "POST": STAFF}),
    "api-score": Route({"POST": SIGHTED}),
}
