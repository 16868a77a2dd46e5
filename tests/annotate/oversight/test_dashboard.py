from datetime import timedelta

import pytest
from django.utils import timezone

from annotate.labeling import steering, trials
from annotate.projects import members
from annotate.projects.models import Project


def board(study):
    return study.researcher.call("GET", "dashboard/").json()


def page(study):
    return study.admin.pages.get("/projects/study/dashboard/").text


def cap(person, logs):
    members.change_member(person.member, by=None, cap=logs)


def test_an_empty_study_has_no_estimates_and_says_what_to_do(study):
    found = board(study)
    assert found["pace"]["per_day"] is found["finish"]["day"] is None
    assert found["pace"]["reason"] == "Nothing has been submitted here yet."
    assert "Import some" in page(study)


def test_logs_are_counted_by_state_with_their_own_targets(study, add_logs, work):
    study.set(annotators_per_log=2)
    add_logs(4)
    for person in (study.ann, study.bob, study.ann):
        work(person)
    study.cy.claim()
    logs = study.project.logs
    steering.steer_logs(study.admin.member, logs.filter(name="log3"), retired=True)
    steering.steer_logs(study.admin.member, logs.filter(name="log0"), extra_opinions=1)
    found = board(study)
    assert [found["progress"][state] for state in ("new", "started", "complete", "retired")] == [
        1
    ] * 4
    assert (found["held"], found["left"], found["hours_left"]["steps"]) == (1, 4, 40)
    assert "/projects/study/logs/?state=retired" in page(study)


def test_a_young_study_is_averaged_over_its_own_days(study, add_logs, work):
    add_logs(6)
    for days_ago in (2, 2, 2, 2, 0, 0):
        work(study.ann, days_ago=days_ago)
    found = board(study)
    pace = found["pace"]
    assert (pace["per_day"], pace["submissions"], pace["days"]) == (2, 6, 3)
    assert [day["submissions"] for day in pace["recent"][-4:]] == [0, 4, 0, 2]
    assert found["finish"]["day"] == str(timezone.now().date() + timedelta(days=12 / 2))
    assert "6 first submissions in the last 3 days" in page(study)


def test_an_old_study_is_averaged_over_two_weeks(study, add_logs, work):
    add_logs(9)
    for days_ago in (90, 14, 13, 5, 4, 3, 2, 1, 0):
        work(study.ann, days_ago=days_ago)
    assert board(study)["pace"]["per_day"] == 7 / 14


def test_only_first_votes_made_here_set_the_pace(study, add_logs, work):
    add_logs(3)
    study.add_labels("log0,cy,1,,Elsewhere\n")
    old, imported = work(study.ann, days_ago=40), study.cy.member.annotations.get().pk
    [trial] = trials.open_trial(study.newcomer.member, [study.log("log1")])
    assert study.newcomer.call("POST", f"/annotations/{trial.pk}/submit/").status_code == 200
    for person, annotation in ((study.ann, old), (study.cy, imported)):
        person.call("POST", f"/annotations/{annotation}/revise/")
        person.mark(f"/annotations/{annotation}/", 1)
        assert person.call("POST", f"/annotations/{annotation}/submit/").status_code == 200
    work(study.bob)
    work(study.dee)
    steering.leave_out(study.admin.member, study.dee.member, True)
    assert sum(day["submissions"] for day in board(study)["pace"]["recent"]) == 1


@pytest.mark.parametrize(
    ("logs", "days_ago", "state", "reason"),
    [
        (4, 0, "active", "It takes 5 recent submissions"),
        (5, 7, "active", "Nothing has been submitted in the last 7 days."),
        (5, 0, "paused", "The project is paused."),
        (5, 0, "archived", "The project is archived."),
    ],
)
def test_a_pace_that_means_nothing_is_null(study, add_logs, work, logs, days_ago, state, reason):
    add_logs(logs)
    for _ in range(logs):
        work(study.ann, days_ago=days_ago)
    Project.objects.update(state=state)
    found = board(study)
    assert found["pace"]["per_day"] is found["finish"]["day"] is None
    assert reason in found["pace"]["reason"] and reason in found["finish"]["reason"]
    assert reason in page(study)


def test_hours_left_follow_the_length_of_the_logs_and_only_timed_work(study, add_logs, work):
    study.set(annotators_per_log=1)
    add_logs(7)
    add_logs(2, steps=60)
    study.add_labels("log0,elsewhere,1,,Imported\n")
    work(study.bob)
    for _ in range(4):
        work(study.ann, seconds=600)
    assert board(study)["hours_left"]["hours"] is None
    work(study.ann, seconds=600)
    assert board(study)["hours_left"] == {
        "hours": 2,
        "reason": None,
        "steps": 120,
        "seconds_per_step": 60,
        "timed": 5,
        "untimed": 2,
    }


def test_a_finished_study_has_nothing_left(study, add_logs, work):
    study.set(annotators_per_log=1)
    add_logs(1)
    work(study.ann)
    found = board(study)
    assert (found["hours_left"]["hours"], found["finish"]["day"]) == (0, None)
    assert "Nothing left" in page(study)


def test_a_log_is_short_of_people_once_too_many_are_barred_from_it(study, add_logs, work):
    add_logs(1)
    log = study.log("log0")
    work(study.ann)
    study.bob.call("POST", f"{study.bob.claim()}skip/", reason="Not my field")
    study.cy.claim()
    assert board(study)["shortfall"]["logs"] == 0
    trials.open_trial(study.dee.member, [log])
    trials.close_trial(study.dee.member, [log])
    found = board(study)
    assert found["shortfall"] == {
        "people": 4,
        "logs": 1,
        "annotations": 1,
        "first_logs": [{"number": log.pk, "id": "log0"}],
        "beyond_caps": 0,
    }
    assert found["finish"] == {
        "day": None,
        "reason": "The study cannot finish with the people that it has.",
    }
    assert "Add or screen more people" in page(study)
    study.join("eve")
    assert "cannot finish" not in page(study)


def test_seeing_results_bars_a_person_from_later_copies_too(study, add_logs):
    study.set(annotators_per_log=5)
    add_logs(1, task="The same")
    rae = study.join("rae", "reviewer")
    assert board(study)["shortfall"]["logs"] == 0
    rae.call("POST", "results/log0/")
    add_logs(1, task="The same")
    add_logs(1)
    assert [log["id"] for log in board(study)["shortfall"]["first_logs"]] == ["log0", "log1"]


def test_people_who_may_not_label_are_not_counted_on(study, add_logs):
    add_logs(2)
    study.add_labels("log0,elsewhere,1,,Imported\n")
    for person in (study.ann, study.bob, study.cy, study.dee):
        members.change_member(person.member, by=None, suspended=True)
    found = board(study)["shortfall"]
    assert (found["people"], found["logs"], found["annotations"]) == (0, 2, 5)


def test_caps_can_fall_short_although_some_people_have_none(study, add_logs, work):
    add_logs(4)
    work(study.ann)
    cap(study.ann, 2)
    cap(study.bob, 2)
    assert board(study)["shortfall"]["beyond_caps"] == 0
    cap(study.bob, 1)
    cap(study.cy, 1000)
    found = board(study)["shortfall"]
    assert (found["logs"], found["beyond_caps"]) == (0, 1)
    assert "Raise or lift a cap" in page(study)
