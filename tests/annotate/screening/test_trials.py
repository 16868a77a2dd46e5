import pytest

from annotate.projects import members
from annotate.screening.models import Trial
from tests.annotate.screening.cast import (
    GRADES,
    about,
    add_screening_logs,
    clear_round_one,
    decide_trial,
    finish_trial,
    label,
    ok,
    own,
    refusal,
    start_trial,
    trail,
    write_key,
)
from tests.study import a_log, at_once


def prepare(study):
    add_screening_logs(study, "one", "two")
    clear_round_one(study, study.newcomer)
    return study.newcomer


@pytest.fixture
def person(study):
    return prepare(study)


def outcomes(review, log=0):
    rows = review["logs"][log]["rows"]
    return [(row["outcome"], row["key_step"], row["marked_step"]) for row in rows]


def test_passing_lets_them_label_but_never_a_trial_log_and_trial_work_is_no_vote(study, person):
    study.add_logs("real")
    assert person.call("GET", "logs/real/").status_code == 404
    trial = finish_trial(person)
    assert own(person)["stage"] == "trial_review"
    assert ok(decide_trial(study.reviewer, trial)) == ok(decide_trial(study.reviewer, trial))
    assert (person.member.screening, own(person)["stage"]) == ("cleared", "screened")
    person.label(2)
    assert person.call("POST", "next/").status_code == 204
    votes = dict(study.project.logs.values_list("name", "submitted"))
    assert votes == {"one": 0, "two": 0, "real": 1}
    assert [text for _, text, _ in trail(study)[-2:]] == [
        "Passed newcomer in round two.",
        "Completed the screening of newcomer, who may now label.",
    ]


def test_the_review_sets_marks_beside_the_key_and_measures_only_submitted_logs(study, person):
    trial, (first, second) = start_trial(person)
    assert ok(study.reviewer.call("GET", trial))["unmeasured"] == "No log has been submitted."
    ok(person.call("POST", f"{first}activity/", read=[0, 1, 2]))
    label(person, first, 1, 3, 8)
    ok(person.mark(second, 5, reason="A-DRAFT"))
    review = ok(study.reviewer.call("GET", trial))
    assert outcomes(review) == [("found", 1, 1), ("near_miss", 5, 3), ("extra", None, 8)]
    mark = review["logs"][0]["rows"][1]["mark"]
    assert (mark["agent"], mark["excerpt"]) == ("Agent1", "Turn 3 of one")
    total = review["total"]
    assert (total["logs"], total["steps_read"], total["steps"]) == (1, 3, 9)
    assert (total["key_credit"]["value"], total["mark_credit"]["value"]) == (0.75, 0.5)
    assert review["logs"][1]["measures"] is None
    page = study.reviewer.pages.get(f"/projects/study/{trial}").text
    assert "on 1 of 2 logs" in page
    assert "A-DRAFT" not in page + str(review)


def test_accepting_a_mark_changes_the_measures_until_the_decision(study, person):
    trial = finish_trial(person)

    def accept(step=8, **fields):
        return study.reviewer.call("PUT", f"{trial}accepted/", log="one", step=step, **fields)

    assert [accept(step).status_code for step in (1, 2)] == [400, 400]
    for accepted, extra, credit in ((True, 1, 4 / 6), (False, 2, 3 / 6), (True, 1, 4 / 6)):
        total = ok(accept(accepted=accepted))["total"]
        assert (total["extra"], total["mark_credit"]["value"]) == (extra, credit)
    ok(decide_trial(study.reviewer, trial))
    assert refusal(accept(accepted=False)) == (409, "decided")

    clear_round_one(study, study.researcher)
    later = ok(study.reviewer.call("GET", finish_trial(study.researcher)))
    assert [log["rows"][2]["accepted_before"] for log in later["logs"]] == [1, 0]


def test_an_undecided_trial_follows_the_key_and_a_decided_one_keeps_it(study, person):
    trial = finish_trial(person, [3])
    ok(write_key(study.reviewer, "one", 3))
    study.reviewer.call("DELETE", "screening/keys/two/")
    decided = ok(decide_trial(study.reviewer, trial))
    assert outcomes(decided) == [("found", 3, 3)]
    assert outcomes(decided, 1) == [("near_miss", 1, 3), ("missed", 5, None)]
    ok(write_key(study.reviewer, "one", 7))
    assert ok(study.reviewer.call("GET", trial)) == decided


def test_a_retry_waits_for_fresh_logs_and_never_gets_a_copy(study, person):
    ok(decide_trial(study.reviewer, finish_trial(person), "retry"))
    study.add_logs(a_log("one") | {"id": "one-copy"}, "three", a_log("three") | {"id": "3-copy"})
    for name in ("one-copy", "three", "3-copy"):
        ok(write_key(study.reviewer, name, 1))
    assert refusal(person.call("POST", "my-screening/trials/")) == (409, "too_few_logs")
    assert "Your trial is not ready yet" in person.pages.get("/projects/study/").text
    waiting = ok(study.reviewer.call("GET", about(person)))
    assert (waiting["logs_lacking"], waiting["waits_on_you"]) == (1, True)
    add_screening_logs(study, "four")
    start_trial(person)
    assert [log["log"] for log in own(person)["trials"][1]["logs"]] == ["three", "four"]


def test_an_abandoned_trial_can_be_rejected_without_grades_but_not_passed(study, person):
    trial, drafts = start_trial(person)
    assert refusal(decide_trial(study.reviewer, trial)) == (409, "unfinished")
    assert (Trial.objects.get().feedback, person.member.screened) == ("", False)
    ok(study.reviewer.call("POST", f"{trial}decision/", result="rejected", feedback="No reply"))
    assert refusal(person.mark(drafts[0], 1)) == (409, "locked")
    assert refusal(person.call("POST", "my-screening/trials/")) == (409, "rejected")
    reopen = f"{about(person)}reopen/"
    assert refusal(study.admin.call("POST", reopen, reason="Ill")) == (409, "unfinished")
    ok(study.admin.call("POST", reopen, reason="Ill", another_try=True))
    assert own(person)["stage"] == "trial"


def test_a_finished_trial_needs_grades_and_a_mistaken_rejection_can_become_a_pass(study, person):
    trial = finish_trial(person)
    for field, value in (("consistency", None), ("feedback", " ")):
        reply = decide_trial(study.reviewer, trial, "rejected", **{field: value})
        assert list(reply.json()["fields"]) == [field]
    ok(decide_trial(study.reviewer, trial, "rejected"))
    ok(study.admin.call("POST", f"{about(person)}reopen/", reason="Wrong button"))
    assert own(person)["stage"] == "trial_review"
    ok(study.reviewer.call("POST", f"{trial}decision/", result="passed"))
    assert person.member.screening == "cleared"


@pytest.mark.parametrize("shown", [False, True])
def test_the_candidate_sees_feedback_with_the_result_and_the_key_only_if_shown(
    study, person, shown
):
    trial = finish_trial(person)
    mine = f"my-{trial}"
    ok(study.reviewer.call("PATCH", trial, feedback="FEEDBACK", show_key=True))
    assert person.call("GET", mine).status_code == 403
    assert "FEEDBACK" not in str(own(person))
    ok(decide_trial(study.reviewer, trial, "rejected", feedback="FEEDBACK", show_key=shown))
    assert "FEEDBACK" in person.pages.get("/projects/study/my-screening/").text
    for reply in (person.call("GET", mine), person.pages.get(f"/projects/study/{mine}")):
        assert ("KEY-REASON" in reply.text) == shown
    assert "FEEDBACK" not in str(list(study.project.events.values()))


def test_a_stale_review_overwrites_nothing_and_the_page_shows_both(study, person):
    trial = finish_trial(person)
    ok(study.admin.call("PATCH", trial, feedback="THEIRS", revision=0))
    url, form = f"/projects/study/{trial}", GRADES | {"feedback": "MINE", "revision": 0}
    page = study.reviewer.pages.post(url, form | {"result": "passed"}).text
    assert all(text in page for text in ("THEIRS", "MINE</textarea>", 'name="revision" value="1"'))
    assert Trial.objects.values_list("feedback", "result").get() == ("THEIRS", "")
    ok(decide_trial(study.admin, trial, "retry"))
    page = study.reviewer.pages.post(url, form | {"result": "passed", "revision": 1}).text
    assert all(text in page for text in ("already decided this (retry)", "MINE</textarea>"))


def test_a_blanket_waiver_overtakes_a_trial_and_its_withdrawal_brings_it_back(study, person):
    trial = finish_trial(person)
    members.change_member(person.member, by=None, screened=True)
    assert own(person)["stage"] == "screened"
    assert refusal(decide_trial(study.reviewer, trial, "rejected")) == (409, "screened")
    members.change_member(person.member, by=None, screened=False)
    assert own(person)["stage"] == "trial_review"


def test_an_archived_project_shows_keys_and_trials_but_changes_neither(study, person):
    trial = finish_trial(person)
    study.project.state = "archived"
    study.project.save()
    ok(study.admin.call("POST", trial))
    replies = [
        study.admin.call("PATCH", trial, feedback="Late"),
        study.admin.call("DELETE", "screening/keys/one/"),
        write_key(study.admin, "one", 2),
    ]
    assert {refusal(reply) for reply in replies} == {(409, "archived")}


def test_two_starts_make_one_trial_and_of_two_decisions_one_stands(shared_study):
    study = shared_study
    person = prepare(study)
    first, second = at_once(lambda: start_trial(person), lambda: start_trial(person))
    assert first == second
    trial = finish_trial(person)
    replies = at_once(
        lambda: decide_trial(study.admin, trial),
        lambda: decide_trial(study.reviewer, trial, "rejected"),
    )
    assert sorted(reply.status_code for reply in replies) == [200, 409]
    assert person.member.screened == (Trial.objects.get().result == "passed")
