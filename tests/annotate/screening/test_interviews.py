from annotate.projects import members
from annotate.screening.models import Entry, Interview
from annotate.screening.questions import DEFAULT_QUESTIONS
from tests.annotate.screening.cast import (
    about,
    answer_all,
    decide_interview,
    ok,
    own,
    refusal,
    submit_interview,
    trail,
)
from tests.study import at_once

ANSWER = "my-screening/interview/answers/1/"
SUBMIT = "my-screening/interview/submit/"


def test_it_works_with_no_set_up_and_a_candidate_is_never_sent_hints_notes_or_the_score(study):
    person = study.newcomer
    submit_interview(person)
    ok(study.reviewer.call("PUT", f"{about(person)}interview/notes/1/", text="PRIVATE"))
    assert own(person)["stage"] == "interview_review"
    ok(decide_interview(study.reviewer, person, note="Clear answers"))

    mine = own(person)
    assert (mine["stage"], mine["interview"]["note"]) == ("trial", "Clear answers")
    assert [each["question"] for each in mine["interview"]["answers"]] == [
        question.text for question in DEFAULT_QUESTIONS
    ]
    paths = ("", "my-screening/", "my-screening/interview/")
    sent = str(mine) + "".join(person.pages.get(f"/projects/study/{path}").text for path in paths)
    assert [word for word in ("PRIVATE", "score", DEFAULT_QUESTIONS[0].hint) if word in sent] == []
    assert trail(study) == [("reviewer", "Passed newcomer in round one.", "")]
    assert refusal(person.call("POST", "next/")) == (403, "unscreened")


def test_an_interview_keeps_the_questions_that_it_began_with(study):
    ok(study.newcomer.call("POST", "my-screening/interview/"))
    ok(study.admin.call("PATCH", "screening/settings/", questions=[{"text": "Why?"}]))
    later = ok(study.researcher.call("POST", "my-screening/interview/"))
    assert [each["question"] for each in later["interview"]["answers"]] == ["Why?"]
    assert len(own(study.newcomer)["interview"]["answers"]) == 6


def test_unsound_questions_are_refused(study):
    for questions in ([], [{"text": " "}], [{"text": "Why?", "hnit": "Lost"}]):
        reply = study.admin.call("PATCH", "screening/settings/", questions=questions)
        assert refusal(reply) == (400, "invalid")
    assert len(ok(study.admin.call("GET", "screening/settings/"))["questions"]) == 6


def test_the_settings_page_adds_removes_and_orders_questions(study):
    form = {"logs_per_trial": 3, "form-TOTAL_FORMS": 3, "form-INITIAL_FORMS": 2}
    form |= {"form-0-text": "Gone", "form-0-DELETE": "on", "form-1-text": "B", "form-1-ORDER": 2}
    form |= {"form-2-text": "A", "form-2-hint": "Short", "form-2-ORDER": 1}
    assert study.admin.pages.post("/projects/study/screening/settings/", form).status_code == 302
    assert ok(study.reviewer.call("GET", "screening/settings/")) == {
        "questions": [{"text": "A", "hint": "Short"}, {"text": "B", "hint": ""}],
        "logs_per_trial": 3,
    }


def test_a_late_save_never_overwrites_newer_text(study):
    person = study.newcomer
    ok(person.call("POST", "my-screening/interview/"))
    for _ in range(2):
        saved = ok(person.call("PUT", ANSWER, text=" newer\n", revision=0))
        assert saved == {"text": " newer\n", "revision": 1}
    late = person.call("PUT", ANSWER, text="older", revision=0)
    assert (refusal(late), late.json()["text"]) == ((409, "stale"), " newer\n")
    assert Entry.objects.get().text == " newer\n"
    assert person.call("PUT", "my-screening/interview/answers/7/", text="x").status_code == 404


def test_submitting_needs_every_answer_and_then_fixes_them(study):
    person = study.newcomer
    answer_all(person)
    ok(person.call("PUT", ANSWER, text=" "))
    assert person.call("POST", SUBMIT).json()["missing"] == [1]
    assert "PEER-ANSWER" not in study.reviewer.call("GET", about(person)).text
    ok(person.call("PUT", ANSWER, text="Mine"))
    assert ok(person.call("POST", SUBMIT)) == ok(person.call("POST", SUBMIT))
    assert refusal(person.call("PUT", ANSWER, text="Changed")) == (409, "submitted")
    assert Entry.objects.get(number=1).text == "Mine"


def test_notes_overwrite_neither_the_candidate_nor_another_reviewer(study):
    person = study.newcomer
    ok(study.reviewer.call("POST", f"{about(person)}interview/"))
    ok(person.call("PUT", ANSWER, text="Typed"))
    for by in (study.reviewer, study.admin):
        ok(by.call("PUT", f"{about(person)}interview/notes/1/", text=f"By {by.user}", revision=0))
    first = ok(decide_interview(study.reviewer, person))["interview"]["questions"][0]
    assert [(each["text"], each["own"]) for each in first["notes"]] == [
        ("By reviewer", True),
        ("By admin", False),
    ]
    assert own(person)["interview"]["answers"][0]["text"] == "Typed"


def test_a_decision_needs_a_score_and_a_rejection_a_note(study):
    submit_interview(study.newcomer)
    unscored = decide_interview(study.reviewer, study.newcomer, score=None)
    unexplained = decide_interview(study.reviewer, study.newcomer, "rejected", note=" ")
    assert [list(each.json()["fields"]) for each in (unscored, unexplained)] == [
        ["score"],
        ["note"],
    ]
    assert Interview.objects.get().result == ""


def test_nobody_reviews_their_own_interview(study):
    submit_interview(study.admin)
    waiver = study.admin.call("POST", f"{about(study.admin)}waivers/", round="trial", reason="Me")
    for reply in (decide_interview(study.admin, study.admin), waiver):
        assert refusal(reply) == (403, "own_screening")
    assert own(study.admin)["stage"] == "interview_review"


def test_a_suspended_candidate_can_do_nothing_but_what_they_type_is_saved(study):
    person = study.newcomer
    answer_all(person)
    members.change_member(person.member, by=None, suspended=True)
    ok(person.call("PUT", ANSWER, text="Still typing"))
    for path in (SUBMIT, "my-screening/interview/", "my-screening/trials/"):
        assert refusal(person.call("POST", path)) == (403, "suspended")
    members.change_member(person.member, by=None, suspended=False)
    mine = own(person)
    assert (mine["stage"], mine["interview"]["answers"][0]["text"]) == ("interview", "Still typing")


def test_an_admin_undoes_a_rejection_for_a_new_review_or_another_try(study):
    person, reopen = study.newcomer, f"{about(study.newcomer)}reopen/"
    submit_interview(person)
    for another_try, stage in ((False, "interview_review"), (True, "interview")):
        ok(decide_interview(study.reviewer, person, "rejected"))
        assert own(person)["stage"] == "rejected"
        assert refusal(person.call("POST", "my-screening/trials/")) == (409, "too_early")
        ok(study.admin.call("POST", reopen, reason="A slip", another_try=another_try))
        assert (own(person)["stage"], own(person)["interview"]["note"]) == (stage, None)
    ok(person.call("PUT", ANSWER, text="Better"))
    assert refusal(study.admin.call("POST", reopen, reason="Again")) == (409, "not_rejected")


def test_the_reviewer_who_decides_second_keeps_their_note(study):
    submit_interview(study.newcomer)
    ok(decide_interview(study.admin, study.newcomer))
    form = {"action": "decide", "result": "rejected", "score": 1, "note": "MY-NOTE"}
    page = study.reviewer.pages.post(f"/projects/study/{about(study.newcomer)}", form).text
    assert "admin has already decided this (passed)" in page
    assert "MY-NOTE</textarea>" in page
    assert Interview.objects.get().feedback == "Thank you"


def test_of_two_saves_or_decisions_at_once_one_stands(shared_study):
    study, person = shared_study, shared_study.newcomer
    answer_all(person)
    saves = at_once(
        *(lambda text=text: person.call("PUT", ANSWER, text=text, revision=1) for text in "ab")
    )
    decisions = at_once(
        lambda: decide_interview(study.admin, person),
        lambda: decide_interview(study.reviewer, person, "rejected"),
    )
    for replies in (saves, decisions):
        assert sorted(reply.status_code for reply in replies) == [200, 409]
    assert len(trail(study)) == 1
