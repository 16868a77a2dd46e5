from tests.routes.table import STAFF, Route

ROUTES = {
    "results": Route({"GET": STAFF}),
    "api-agreement": Route({"GET": STAFF}),
}
