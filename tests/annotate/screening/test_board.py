from django.apps import apps
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotate.projects import members
from annotate.screening import services
from tests.annotate.screening.cast import (
    about,
    add_screening_logs,
    clear_round_one,
    decide_interview,
    finish_trial,
    ok,
    refusal,
    start_trial,
    submit_interview,
    trail,
)


def fill(study, suffix=""):
    names = ("answered", "cleared", "trying", "tried", "rejected", "suspended")
    people = {name: study.join(name + suffix, screened=False) for name in names}
    for name in ("answered", "rejected"):
        submit_interview(people[name])
    ok(decide_interview(study.reviewer, people["rejected"], "rejected"))
    for name in ("cleared", "trying", "tried"):
        clear_round_one(study, people[name])
    start_trial(people["trying"])
    finish_trial(people["tried"])
    members.change_member(people["suspended"].member, by=None, suspended=True)


def test_the_board_has_annotators_and_staff_who_began_by_stage_and_exposes_nobody(study):
    add_screening_logs(study, "one", "two")
    study.add_labels("one,from-a-sheet,1,,\n")
    fill(study)
    submit_interview(study.admin)
    reply = study.admin.call("GET", "screening/")
    board = reply.json()["candidates"]
    assert {each["name"]: each["stage"] for each in board} == {
        **dict.fromkeys(("ann", "bob", "cy", "dee"), "screened"),
        **dict.fromkeys(("admin", "answered"), "interview_review"),
        **dict.fromkeys(("cleared", "trying"), "trial"),
        "newcomer": "interview",
        "tried": "trial_review",
        "rejected": "rejected",
        "suspended": "suspended",
    }
    assert [each["name"] for each in board if each["waits_on_you"]] == ["answered", "tried"]
    assert study.ann.member.pseudonym not in reply.text
    assert not study.admin.member.exposures.exists()


def test_the_queries_of_the_lists_do_not_grow_with_their_rows(study):
    def queries():
        with CaptureQueriesContext(connection) as made:
            for path in ("screening/", "screening/logs/"):
                assert study.admin.pages.get(f"/projects/study/{path}").status_code == 200
        return len(made)

    add_screening_logs(study, "one", "two")
    fill(study)
    before = queries()
    add_screening_logs(study, "three")
    study.add_logs("four")
    fill(study, "2")
    assert queries() == before


def test_waiving_both_rounds_in_any_order_completes_screening(study):
    waivers = f"{about(study.newcomer)}waivers/"
    assert refusal(study.admin.call("POST", waivers, round="trial", reason=" ")) == (400, "invalid")
    for _ in range(2):
        file = ok(study.admin.call("POST", waivers, round="trial", reason="Labelled for us"))
        assert (file["stage"], file["rounds_left"]) == ("interview", ["interview"])
    clear_round_one(study, study.newcomer)
    assert study.newcomer.member.screening == "cleared"
    assert trail(study) == [
        ("admin", "Waived round two for newcomer.", "Labelled for us"),
        ("admin", "Waived round one for newcomer.", "Known"),
        ("admin", "Completed the screening of newcomer, who may now label.", ""),
    ]


def test_the_tabs_and_the_home_page_follow_the_role_and_the_history(study):
    def home(person):
        page = person.pages.get("/projects/study/").text
        return [text in page for text in (">My screening<", ">Screening<", "waive your own")]

    study.add_logs("one")
    assert home(study.ann) == [False, False, False]
    assert home(study.newcomer) == [True, False, False]
    assert home(study.admin) == [False, True, True]


def test_erasing_leaves_nothing_of_screening(study):
    add_screening_logs(study, "one", "two")
    ok(study.admin.call("PATCH", "screening/settings/", logs_per_trial=1))
    fill(study)
    models = list(apps.get_app_config("screening").get_models())
    assert all(model.objects.exists() for model in models)
    services.erase(study.project)
    assert not any(model.objects.exists() for model in models)


def test_an_admin_undoes_a_rejection_and_waives_an_open_trial_from_the_candidates_page(study):
    add_screening_logs(study, "one", "two")
    person, url = study.newcomer, f"/projects/study/{about(study.newcomer)}"
    assert "Take notes of a conversation" in study.admin.pages.get(url).text
    for form in (
        {"action": "begin"},
        {"action": "decide", "result": "rejected", "note": "No reply"},
        {"action": "reopen", "reason": "Was ill", "another_try": "on"},
        {"action": "decide", "result": "passed", "score": 5},
    ):
        assert study.admin.pages.post(url, form).status_code == 302
    _, drafts = start_trial(person)
    waiver = {"action": "waive", "round": "trial", "reason": "Known"}
    assert study.reviewer.pages.post(url, waiver).status_code == 403
    assert "admin waived round two" in study.admin.pages.post(url, waiver, follow=True).text
    assert (person.member.screening, refusal(person.mark(drafts[0], 1))) == (
        "cleared",
        (409, "locked"),
    )


def test_an_empty_board_leads_to_invitations_and_to_keys(study):
    study.project.members.filter(role="annotator").update(removed=True)
    page = study.admin.pages.get("/projects/study/screening/").text
    assert "/projects/study/invitations/" in page
    assert "Choose logs and give them keys" in page
