"""Who may use the routes of diagnosis."""

from tests.routes.comparison import the_run
from tests.routes.table import SIGHTED, STAFF, Route
from tests.runs import a_planted_run

_ONE = {
    "reveals": {"GET": SIGHTED, "POST": STAFF},
    "shows": ("MODEL-REASON", "MODEL-ACTION"),
    "values": the_run,
}
_PAGE = Route({"GET": STAFF, "POST": STAFF}, {"reveal": ""}, **_ONE)
_API = Route({"GET": SIGHTED, "POST": STAFF}, **_ONE)

ROUTES = {
    "diagnosis": _PAGE,
    "diagnosis-file": _PAGE,
    "diagnose-log": Route({"GET": STAFF, "POST": STAFF}, {"reveal": ""}, plant=a_planted_run),
    "api-diagnosis": _API,
    "api-diagnosis-file": _API,
}
