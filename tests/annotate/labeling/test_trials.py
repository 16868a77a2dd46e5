import pytest

from annotate.labeling import trials
from annotate.refusals import Conflict
from tests.slots import offered, taken
from tests.study import a_log


@pytest.fixture
def trial(study):
    study.set(annotators_per_log=1)
    study.add_logs("one", a_log("one") | {"id": "copy"})
    [draft] = trials.open_trial(study.newcomer.member, [study.log("one")])
    return f"/annotations/{draft.pk}/"


def test_trial_work_takes_no_slot_and_is_no_vote(study, trial):
    study.newcomer.mark(trial, 4)
    assert (taken(study, "one"), offered(study.ann)) == (0, "one")
    assert study.newcomer.call("POST", f"{trial}submit/").status_code == 200
    study.ann.label(1)
    [log] = study.researcher.gold()
    assert (log["annotators"], [step["step"] for step in log["gold"]]) == (["A04"], [1])


def test_a_trial_log_is_neither_skipped_nor_revised(study, trial):
    assert study.newcomer.call("POST", f"{trial}skip/", reason="Hard").status_code == 409
    study.newcomer.call("POST", f"{trial}submit/")
    assert study.newcomer.call("POST", f"{trial}revise/").status_code == 409


def test_nobody_is_later_given_a_log_of_their_trial_or_a_copy_of_it(study, trial):
    trials.close_trial(study.newcomer.member, [study.log("one")])
    study.admin.call("PATCH", f"members/{study.newcomer.member.pk}/", screened=True)
    assert offered(study.newcomer) == 204
    with pytest.raises(Conflict):
        trials.open_trial(study.newcomer.member, [study.log("copy")])


def test_a_label_sheet_cannot_turn_trial_work_into_a_vote(study, trial):
    report = study.add_labels("one,newcomer,1,,r\n", replace=True)
    assert "trial work is never a vote" in report.problems[0].cause
    assert study.log("one").submitted == 0


def test_a_waiver_in_the_middle_of_a_trial_does_not_open_a_copy_of_its_log(study, trial):
    study.admin.call("PATCH", f"members/{study.newcomer.member.pk}/", screened=True)
    assert offered(study.newcomer) == 204


@pytest.mark.parametrize("log", ["one", "copy"])
def test_staff_who_are_on_trial_see_no_results_of_its_logs_until_it_is_decided(study, trial, log):
    member = study.researcher.member
    trials.open_trial(member, [study.log("one")])
    assert study.researcher.call("POST", f"results/{log}/").json()["code"] == "own_screening"
    trials.close_trial(member, [study.log("one")])
    assert study.researcher.call("GET", f"results/{log}/").status_code == 200
