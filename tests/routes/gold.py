from annotate.gold import merge_runs, reviewing, reviews
from annotate.labeling import blindness
from tests.routes.table import REVIEWERS, SIGHTED, STAFF, Route

SIGHTED_REVIEWERS = REVIEWERS & SIGHTED


def step_one(study):
    return reviews.step_review(study.reviewer.member, study.log("one"), 1)


def discussed(study):
    blindness.reveal(study.reviewer.member, study.project.logs.all())
    reviewing.comment(study.reviewer.member, study.log("one"), 1, "I doubt PEER-REASON")
    merge_runs.start(study.project)


def deed(fields=lambda step: {}):
    def body(study):
        return {"log": "one", "step": 1} | fields(step_one(study))

    allowed = {"POST": SIGHTED_REVIEWERS}
    return Route(allowed, body, reveals=allowed, plant=discussed)


def same_points(step):
    return {"seen": step.seen} | step.gold.merge.model_dump(include={"reason", "ideal_action"})


PAGE = Route(
    {"GET": STAFF, "POST": STAFF},
    {"reveal": ""},
    reveals={"GET": SIGHTED, "POST": STAFF},
    plant=discussed,
)
API = Route(
    {"GET": SIGHTED, "POST": STAFF}, reveals={"GET": SIGHTED, "POST": STAFF}, plant=discussed
)

ROUTES = {
    "log-results": PAGE,
    "api-results": API,
    "api-score": Route({"POST": SIGHTED}),
    "review": Route({"GET": STAFF}, plant=discussed),
    "api-review": Route({"GET": STAFF}, plant=discussed),
    "review-log": PAGE,
    "api-review-log": API,
    "review-step": Route({"GET": SIGHTED}, reveals={"GET": SIGHTED}, plant=discussed),
    "api-approve": deed(lambda step: {"seen": step.seen}),
    "api-unapprove": deed(),
    "api-edit-text": deed(same_points),
    "api-choose-text": deed(lambda step: {"seen": step.seen, "key": step.versions[0].key}),
    "api-merge-again": deed(),
    "api-comment": deed(lambda step: {"text": "Agreed"}),
    "merge-project": Route({"POST": REVIEWERS}),
    "api-merge-project": Route(
        {"GET": STAFF, "POST": REVIEWERS, "DELETE": REVIEWERS}, plant=discussed
    ),
}
