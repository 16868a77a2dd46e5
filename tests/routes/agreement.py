from tests.routes.table import SIGHTED, STAFF, Route


def a_picture(study):
    return {"picture": "votes", "kind": "svg"}


def a_pair(study):
    elsewhere = study.project.members.get(name="elsewhere")
    return {"first": study.bob.member.pseudonym, "second": elsewhere.pseudonym}


def a_difference(study):
    study.add_labels("one,elsewhere,2,,SHEET-REASON\n", replace=True)


_PAIR = {
    "reveals": {"GET": SIGHTED, "POST": STAFF},
    "shows": ("PEER-REASON", "SHEET-REASON"),
    "values": a_pair,
    "plant": a_difference,
}

ROUTES = {
    "results": Route({"GET": STAFF}),
    "agreement-picture": Route({"GET": STAFF}, values=a_picture),
    "agreement-pair": Route({"GET": STAFF, "POST": STAFF}, {"reveal": ""}, **_PAIR),
    "api-agreement": Route({"GET": STAFF}),
    "api-agreement-picture": Route({"GET": STAFF}, values=a_picture),
    "api-agreement-pair": Route({"GET": SIGHTED, "POST": STAFF}, **_PAIR),
}
