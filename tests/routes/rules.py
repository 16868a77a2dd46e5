"""Who may use the routes of rules."""

from annotate.rules import services
from attribution.methods.rules import Rule
from tests.routes.table import REVIEWERS, Route
from tests.study import run_jobs

_TEXTS = {"reason": "It repeats.", "ideal_action": "Move on."}
_RULE = {"name": "Another", "when": {"words": ["turn 1"]}, **_TEXTS}
_FORM = {"name": "Another", "when_words": "turn 1", "revision": 1, **_TEXTS}


def the_rule(study):
    """Everyone who may has seen it tried, except whoever could still label every log."""
    if not (stored := study.project.rules.first()):
        stored = services.create(study.admin.member, Rule(**_RULE | {"name": "Planted"}))
        for _ in range(2):
            for person in (study.admin, study.reviewer, study.blind_admin):
                person.call("GET", f"rules/{stored.pk}/trial/")
            run_jobs()
    return {"rule_id": stored.pk}


def route(methods, body=None):
    return Route(dict.fromkeys(methods.split(), REVIEWERS), body or {}, values=the_rule)


ROUTES = {
    "rules": route("GET"),
    "new-rule": route("GET POST", _FORM),
    "rules-file": route("GET"),
    "rule": route("GET"),
    "edit-rule": route("GET POST", _FORM),
    "reveal-rule": route("GET POST", {"reveal": ""}),
    "switch-rule": route("POST", {"on": ""}),
    "delete-rule": route("POST"),
    "rule-file": route("GET"),
    "api-rules": route("GET POST", _RULE),
    "api-rules-file": route("GET"),
    "api-rule": route("GET PUT DELETE", {"rule": _RULE, "revision": 1}),
    "api-switch-rule": Route({"PUT": REVIEWERS - {"blind_admin"}}, {"on": True}, values=the_rule),
    "api-rule-trial": route("GET POST"),
}
