from annotate.screening.models import Trial
from tests.annotate.screening import cast
from tests.routes.table import ADMINS, MEMBERS, REVIEWERS, Route

SIGHTED = REVIEWERS - {"blind_admin"}
UNSCREENED = {"admin", "reviewer", "researcher", "newcomer"}
BESIDE = ("KEY-REASON", "TRIAL-REASON")


def peer_interviewed(study):
    """A peer has submitted answers, and the log "one" has a key."""
    study.peer = study.join("peer", screened=False)
    cast.ok(cast.write_key(study.reviewer, "one", 1))
    cast.ok(study.admin.call("PATCH", "screening/settings/", logs_per_trial=1))
    cast.submit_interview(study.peer)


def peer_tried(study):
    peer_interviewed(study)
    cast.ok(cast.decide_interview(study.reviewer, study.peer))
    cast.finish_trial(study.peer)


def peer_rejected(study):
    peer_interviewed(study)
    cast.ok(cast.decide_interview(study.reviewer, study.peer, "rejected"))


def newcomer_answered(study):
    peer_tried(study)
    cast.answer_all(study.newcomer, "My own")


def newcomer_cleared(study):
    peer_tried(study)
    cast.clear_round_one(study, study.newcomer)


def newcomer_shown_the_key(study):
    newcomer_cleared(study)
    cast.ok(cast.decide_trial(study.reviewer, cast.finish_trial(study.newcomer), show_key=True))


def values(study):
    last = Trial.objects.last()
    return {"member_id": study.peer.member.pk, "trial_id": last and last.pk, "number": 1}


def route(allowed, body=None, plant=peer_tried, **options):
    return Route(allowed, body or {}, values=values, plant=plant, **options)


def seeing(allowed, body=None, plant=peer_tried, *, shows, **blind):
    """Whoever is admitted is shown the markers, unless `blind` names fewer for a method."""
    reveals = {method: roles for method, roles in (allowed | blind).items() if method != "DELETE"}
    return route(allowed, body, plant, reveals=reveals, shows=shows)


def of_interview(allowed, body=None, plant=peer_interviewed):
    return seeing(allowed, body, plant, shows=("PEER-ANSWER",))


OWN_TRIAL = seeing({"GET": {"newcomer"}}, plant=newcomer_shown_the_key, shows=BESIDE)
PLAN = {"logs_per_trial": 3, "form-TOTAL_FORMS": 1, "form-INITIAL_FORMS": 0, "form-0-text": "Why?"}
BOTH = {"GET": REVIEWERS, "POST": REVIEWERS}

ROUTES = {
    "own-screening": route({"GET": MEMBERS, "POST": MEMBERS - {"suspended"}}),
    "own-interview": route(
        {"GET": MEMBERS, "POST": MEMBERS - {"suspended"}}, plant=newcomer_answered
    ),
    "own-trial": OWN_TRIAL,
    "screening": route({"GET": REVIEWERS}),
    "screening-settings": route({"GET": REVIEWERS, "POST": ADMINS}, PLAN),
    "screening-logs": route({"GET": REVIEWERS}),
    "screening-synthetic": route({"POST": ADMINS}),
    "screening-key": seeing(BOTH, {"reveal": ""}, shows=("KEY-REASON",), GET=SIGHTED),
    "candidate": of_interview(BOTH, {"action": "begin"}),
    "trial": seeing(BOTH, {"reveal": ""}, shows=BESIDE, GET=SIGHTED),
    "api-own-screening": route({"GET": MEMBERS}),
    "api-own-interview": route({"POST": UNSCREENED}),
    "api-own-answer": route({"PUT": {"newcomer"}}, {"text": "Mine"}, newcomer_answered),
    "api-own-interview-submit": route({"POST": {"newcomer"}}, plant=newcomer_answered),
    "api-own-trials": route({"POST": {"newcomer"}}, plant=newcomer_cleared),
    "api-own-trial": OWN_TRIAL,
    "api-screening": route({"GET": REVIEWERS}),
    "api-screening-settings": route({"GET": REVIEWERS, "PATCH": ADMINS}, {"logs_per_trial": 3}),
    "api-screening-logs": route({"GET": REVIEWERS}),
    "api-screening-synthetic": route({"POST": ADMINS}),
    "api-screening-key": seeing(
        {"GET": SIGHTED, "POST": REVIEWERS, "PUT": SIGHTED, "DELETE": REVIEWERS},
        {"steps": [{"step": 2, "reason": "KEY-REASON"}]},
        shows=("KEY-REASON",),
    ),
    "api-candidate": of_interview({"GET": REVIEWERS}),
    "api-interview": of_interview({"POST": REVIEWERS}),
    "api-interview-notes": route({"PUT": REVIEWERS}, {"text": "Noted"}),
    "api-interview-decision": of_interview({"POST": REVIEWERS}, {"result": "passed", "score": 3}),
    "api-waivers": of_interview({"POST": ADMINS}, {"round": "trial", "reason": "Known"}),
    "api-candidate-reopen": of_interview({"POST": ADMINS}, {"reason": "A slip"}, peer_rejected),
    "api-trial": seeing(
        {"GET": SIGHTED, "POST": REVIEWERS, "PATCH": SIGHTED}, {"correctness": 3}, shows=BESIDE
    ),
    "api-trial-accepted": seeing({"PUT": SIGHTED}, {"log": "one", "step": 8}, shows=BESIDE),
    "api-trial-decision": seeing(
        {"POST": SIGHTED}, {"result": "passed", **cast.GRADES}, shows=BESIDE
    ),
}
