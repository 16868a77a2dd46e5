from annotate.labeling import returns
from tests.routes.table import ADMINS, MEMBERS, REVIEWERS, STAFF, Route

SIGHTED_REVIEWERS = REVIEWERS - {"blind_admin"}


def bobs(study):
    return {"annotation_id": study.bob.member.annotations.get().pk}


def returned(study):
    """Bob is revising, and has typed what nobody else may see."""
    [annotation_id] = bobs(study).values()
    returns.return_annotation(study.reviewer.member, annotation_id, "Expand on PEER-REASON")
    study.bob.mark(f"/annotations/{annotation_id}/", 3, reason="PEER-DRAFT")


def review(allowed, body, reveals):
    shows = ("PEER-REASON", "PEER-ACTION", "PEER-QUOTE")
    return Route(allowed, body, reveals, shows, values=bobs, plant=returned)


READ_ONLY = {
    "dashboard": STAFF,
    "annotators": REVIEWERS,
    "annotator": REVIEWERS,
    "submitted": REVIEWERS,
    "returns": REVIEWERS,
    "timesheet": ADMINS,
    "own-timesheet": MEMBERS,
}

ROUTES = {
    prefix + name: Route({"GET": roles}, plant=returned)
    for name, roles in READ_ONLY.items()
    for prefix in ("", "api-")
} | {
    "review-annotation": review(
        {"GET": REVIEWERS, "POST": REVIEWERS},
        {"reveal": ""},
        {"GET": SIGHTED_REVIEWERS, "POST": REVIEWERS},
    ),
    "api-review-annotation": review(
        {"GET": SIGHTED_REVIEWERS, "POST": REVIEWERS},
        {},
        {"GET": SIGHTED_REVIEWERS, "POST": REVIEWERS},
    ),
    "api-return-annotation": review(
        {"POST": SIGHTED_REVIEWERS, "DELETE": SIGHTED_REVIEWERS},
        {"comment": "Say more"},
        {"POST": SIGHTED_REVIEWERS},
    ),
}
