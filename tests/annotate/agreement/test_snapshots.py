import json

import pytest

from annotate.agreement import statistics
from annotate.agreement.models import Tally
from annotate.projects import members
from tests.study import run_jobs


def agreement(study):
    return study.researcher.call("GET", "agreement/").json()


def test_agreement_follows_submissions_and_says_what_it_rests_on(example):
    measured = agreement(example)
    assert measured["alpha"]["value"] == pytest.approx(0.704545, abs=1e-6)
    assert measured["pairs"][0]["disagreement"]["value"] == pytest.approx(0.2)
    assert (measured["logs"], measured["stale"]) == (1, False)
    assert measured["left_out"] == {"fewer than two annotations": 1}


def test_a_snapshot_that_is_behind_says_so_and_the_command_is_never_behind(example):
    example.ann.label(1)
    example.bob.label(1)
    assert (agreement(example)["logs"], agreement(example)["stale"]) == (1, True)
    assert "still being counted" in example.admin.pages.get("/projects/study/results/").text
    fresh = statistics.fresh_agreement(example.project)
    assert (fresh.logs, fresh.pairs[0].annotators) == (2, ("ann", "bob"))
    run_jobs()
    assert (agreement(example)["logs"], agreement(example)["stale"]) == (2, False)


def test_a_submission_recounts_only_its_own_log(example):
    Tally.objects.update(marked={"untouched": []})
    example.ann.label(1)
    run_jobs()
    assert example.log("one").tally.marked == {"untouched": []}
    assert example.log("unread").tally.marked == {"A04": [1]}


def test_removing_annotators_changes_no_label_and_no_statistic(example):
    before = example.researcher.download(), statistics.fresh_agreement(example.project)
    for person in (example.ann, example.bob):
        members.change_member(person.member, by=None, removed=True)
    assert (example.researcher.download(), statistics.fresh_agreement(example.project)) == before


def test_when_nobody_marks_anything_alpha_is_undefined_with_a_reason(study):
    study.add_logs("one")
    for person in (study.ann, study.bob, study.cy):
        person.label()
    run_jobs()
    measured = json.loads(
        study.researcher.call("GET", "agreement/").content, parse_constant=pytest.fail
    )
    assert (measured["alpha"]["value"], measured["raw_agreement"]["value"]) == (None, 1)
    assert measured["alpha"]["reason"] in study.admin.pages.get("/projects/study/results/").text
    assert study.researcher.gold()[0]["gold"] == []


def test_two_people_with_no_log_in_common_have_no_number(study):
    study.add_logs("one", "two")
    study.add_labels("one,x,1,,r\none,y,1,,r\ntwo,y,1,,r\ntwo,z,2,,r\n")
    matrix = study.admin.pages.get("/projects/study/results/").context["matrix"]
    assert [cell.pair and cell.pair.disagreement.value for cell in matrix[0][1]] == [None, 0, None]
