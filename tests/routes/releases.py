from tests.routes.table import SIGHTED, STAFF, Route

ROUTES = {
    "exports": Route({"POST": STAFF}, {"min_annotators": 1}),
    "export": Route({"GET": {"researcher"}}),
    "export-file": Route({"GET": {"researcher"}}, reveals={"GET": {"researcher"}}),
    "api-exports": Route({"POST": SIGHTED}, {"min_annotators": 1}),
    "api-export": Route({"GET": {"researcher"}}),
    "api-export-file": Route({"GET": {"researcher"}}, reveals={"GET": {"researcher"}}),
}
