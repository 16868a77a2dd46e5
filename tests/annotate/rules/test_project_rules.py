import pytest

from annotate.oversight import erasing
from annotate.projects.models import Role
from annotate.rules import counting, queries
from annotate.rules.models import ProjectRule, Sighting
from annotate.runs.models import Report
from attribution.methods.rules import load_rules
from tests.runs import a_sample, add_run
from tests.study import a_log, run_jobs

PAGES = "/projects/study/rules"
TEXTS = {"name": "Second turn", "reason": "It strays.", "ideal_action": "Stay."}
RULE = {**TEXTS, "when": {"words": ["turn 1 of"]}}
FORM = {**TEXTS, "when_words": "turn 1 of"}


@pytest.fixture
def rule(study):
    """It is right on one log, wrong on two, and hits one with no reference."""
    steps = {"right": 1, "wrong": 2, "astray": 3}
    logs = [a_log(name, references=[{"step": step}]) for name, step in steps.items()]
    study.add_logs(*logs, "bare", a_log("short", 1, references=[{"step": 0}]))
    return study.reviewer.call("POST", "rules/", **RULE).json()["id"]


def trial(person, rule, query=""):
    person.call("GET", f"rules/{rule}/trial/{query}")
    run_jobs()
    return person.call("GET", f"rules/{rule}/trial/{query}").json()


def switch_on(person, rule):
    return person.call("PUT", f"rules/{rule}/switch/", on=True).status_code


def test_precision_rests_on_the_hits_with_gold_and_is_counted_by_a_job(study, rule):
    assert study.reviewer.call("GET", f"rules/{rule}/trial/").json()["code"] == "counting"
    found = trial(study.reviewer, rule)
    precision = found["figures"].pop("precision")
    assert precision["low"] < precision["value"] == pytest.approx(1 / 3)
    counts = {"logs": 5, "logs_with_gold": 4, "hits": 4, "judged_hits": 3, "hits_without_gold": 1}
    assert counts.items() <= found["figures"].items()
    marked = {hit["log"]: hit["marked"] for hit in found["results"]}
    assert marked == {"right": True, "wrong": False, "astray": False, "bare": None}
    page = study.reviewer.pages.get(f"{PAGES}/{rule}/").text
    assert "33.3%" in page and "Turn 1 of right" in page and "1 hit on logs without gold" in page


def test_a_hit_on_a_log_in_which_nobody_marked_a_step_is_wrong(study, rule):
    study.add_labels("right,x,1,,Because\n")
    study.set(annotators_per_log=1)
    study.ann.label()
    figures = trial(study.reviewer, rule, "?against=live")["figures"]
    assert (figures["marked_hits"], figures["judged_hits"]) == (1, 2)


def test_only_listing_is_cut_short_and_the_page_says_so(study, rule, monkeypatch):
    monkeypatch.setattr(counting, "MOST_LISTED", 2)
    found = trial(study.reviewer, rule)
    assert (found["count"], found["figures"]["hits"]) == (2, 4)
    assert "The first 2 of 4" in study.reviewer.pages.get(f"{PAGES}/{rule}/").text


def test_it_is_switched_on_only_by_someone_who_saw_this_revision_tried(study, rule):
    assert switch_on(study.reviewer, rule) == 409
    trial(study.reviewer, rule)
    assert (switch_on(study.admin, rule), switch_on(study.reviewer, rule)) == (409, 200)
    assert study.reviewer.call("PUT", f"rules/{rule}/", rule=RULE, revision=1).json()["on"]
    assert [each.name for each in queries.switched_on(study.project)] == ["Second turn"]

    changed = RULE | {"when": {"words": ["turn 2 of"]}}
    study.admin.call("PUT", f"rules/{rule}/", rule=changed, revision=1)
    assert queries.switched_on(study.project) == []
    assert "33.3%" not in study.reviewer.pages.get(f"{PAGES}/{rule}/").text
    assert switch_on(study.reviewer, rule) == 409
    run_jobs()
    study.reviewer.pages.get(f"{PAGES}/{rule}/")
    assert switch_on(study.reviewer, rule) == 200
    lines = study.project.events.filter(text__contains="Second turn").order_by("pk")
    assert [each.text.split()[0] for each in lines] == ["Wrote", "Switched", "Changed", "Switched"]


def test_staff_who_could_label_a_log_learn_nothing_of_it_until_they_give_that_up(study, rule):
    blind = study.join("blind", Role.REVIEWER)
    trial(study.reviewer, rule)
    found = trial(blind, rule)
    assert (found["results"], found["figures"]["hits"]) == ([], 0)
    assert switch_on(blind, rule) == 409

    blind.pages.post(f"/projects/study/logs/{study.log('wrong').pk}/results/", {"reveal": ""})
    found = trial(blind, rule)
    assert [hit["log"] for hit in found["results"]] == ["wrong"]
    assert (found["figures"]["logs_withheld"], found["figures"]["precision"]["value"]) == (4, 0)

    assert "5 logs" not in (question := blind.pages.get(f"{PAGES}/{rule}/reveal/").text)
    assert "4 logs" in question
    blind.pages.post(f"{PAGES}/{rule}/reveal/", {"reveal": ""})
    assert trial(blind, rule)["count"] == 4 and blind.member.exposures.count() == 5


def test_whoever_was_shown_a_hit_never_labels_its_log(study, rule):
    trial(study.reviewer, rule)
    seen = set(study.reviewer.member.exposures.values_list("log__name", flat=True))
    assert seen == {"right", "wrong", "astray", "bare"}


def test_a_new_rule_starts_from_a_diagnosis_and_hits_its_step(study, rule):
    quotations = [{"step": 3, "text": "turn 3 of RIGHT", "found": True}]
    step = {"step": 3, "reason": "MODEL-REASON", "ideal_action": "Stay.", "quotations": quotations}
    run = add_run(study, a_sample("right", step))
    address = f"{PAGES}/new/?run={run.pk}&log={study.log('right').pk}&step="
    blind = study.join("blind", Role.REVIEWER)
    assert "MODEL-REASON" not in blind.pages.get(f"{address}3").text
    form = blind.pages.post(f"{address}3", {"reveal": ""}, follow=True).context["form"]
    typed = {field.name: field.value() or "" for field in form} | {"name": "Drafted"}
    assert (typed["reason"], typed["when_agent"]) == ("MODEL-REASON", "Agent1")
    assert blind.pages.post(f"{PAGES}/new/", typed).status_code == 302
    found = trial(study.admin, ProjectRule.objects.get(name="Drafted").pk)["results"]
    assert [(hit["log"], hit["step"]) for hit in found] == [("right", 3)]
    assert [blind.pages.get(address + bad).status_code for bad in ("9", "x")] == [404, 400]


@pytest.mark.parametrize(
    ("fields", "field"),
    [
        ({"when_pattern": "(a"}, "when_pattern"),
        ({"when_words": ""}, "when_agent"),
        ({"when_words": "x" * 201}, "when_words"),
        ({"after_within": "2"}, "after_agent"),
        ({"blame": "before"}, "blame"),
        ({"name": "second TURN"}, "name"),
        ({"name": "Repeated decision"}, "name"),
    ],
)
def test_a_refusal_names_the_field_and_keeps_what_was_typed(study, rule, fields, field):
    typed = FORM | {"name": "New", "reason": "<b>Typed</b>"} | fields
    reply = study.reviewer.pages.post(f"{PAGES}/new/", typed)
    assert (reply.status_code, list(reply.context["form"].errors)) == (400, [field])
    assert "&lt;b&gt;Typed" in reply.text and ProjectRule.objects.count() == 1


@pytest.mark.parametrize("fields", [{"name": "a\0"}, {"reason": "\ud800"}, {"when": []}, {"x": 1}])
def test_the_api_refuses_a_bad_rule(study, fields):
    assert study.reviewer.call("POST", "rules/", **RULE | fields).status_code == 400


def test_the_form_gives_back_every_field(study, rule):
    near = {"agent": "A", "recipient": "B", "kind": "decision", "tool": "t", "failed": False}
    whole = RULE | {"before": near | {"within": 2, "absent": True}, "after": {"pattern": " x "}}
    study.admin.call("PUT", f"rules/{rule}/", rule=whole | {"blame": "after"}, revision=1)
    form = study.admin.pages.get(f"{PAGES}/{rule}/edit/").context["form"]
    typed = {field.name: field.value() or "" for field in form}
    assert study.admin.pages.post(f"{PAGES}/{rule}/edit/", typed).status_code == 302
    assert ProjectRule.objects.get().revision == 2


def test_typed_text_survives_someone_elses_edit_or_deletion(study, rule):
    edit, mine = f"{PAGES}/{rule}/edit/", FORM | {"reason": "MINE", "revision": 1}
    study.admin.pages.post(edit, FORM | {"reason": "THEIRS", "revision": 1})
    reply = study.reviewer.pages.post(edit, mine)
    assert "MINE" in reply.text and "THEIRS" in reply.text
    assert 'name="revision" value="2"' in reply.text
    assert ProjectRule.objects.get().rule.reason == "THEIRS"
    assert study.reviewer.pages.post(edit, mine | {"revision": 2}).status_code == 302

    study.admin.call("DELETE", f"rules/{rule}/")
    reply = study.reviewer.pages.post(edit, mine)
    assert "MINE" in reply.text and f'action="{PAGES}/new/"' in reply.text


def test_the_download_is_what_the_command_reads(study, rule, tmp_path):
    trial(study.reviewer, rule)
    switch_on(study.reviewer, rule)
    study.reviewer.call("POST", "rules/", **RULE | {"name": "Off"})
    (path := tmp_path / "rules.json").write_bytes(study.admin.pages.get(f"{PAGES}/file/").content)
    assert load_rules(path) == [ProjectRule.objects.get(pk=rule).rule]


@pytest.mark.parametrize("whole_project", [False, True])
def test_deleting_leaves_nothing(study, rule, whole_project):
    trial(study.reviewer, rule)
    if whole_project:
        erasing.erase(study.project, lambda share: None)
    else:
        study.admin.pages.post(f"{PAGES}/{rule}/delete/")
    assert not any(model.objects.exists() for model in (ProjectRule, Sighting, Report))


@pytest.mark.parametrize(
    ("fields", "place"),
    [({"reason": "a\0b"}, "reason"), ({"before": {"words": ["a\0b"]}}, "before.words")],
)
def test_a_rule_holds_nothing_that_postgresql_would_refuse_in_a_run(study, rule, fields, place):
    other = RULE | {"name": "Other"} | fields
    for reply in (
        study.reviewer.call("POST", "rules/", **other),
        study.reviewer.call("PUT", f"rules/{rule}/", rule=other, revision=1),
    ):
        assert (reply.status_code, list(reply.json()["fields"])) == (400, [place])
