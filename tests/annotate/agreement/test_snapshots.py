import json
from datetime import timedelta
from urllib.parse import urlencode

import pytest
from django.db.models import F

from annotate.agreement import snapshots, statistics
from annotate.agreement.models import Tally
from annotate.jobs.models import Job, JobState
from annotate.projects import members
from attribution.agreement import Filters, measure_gold
from attribution.labels import GoldLog
from tests.installation import FIXTURES
from tests.study import a_file, at_once, run_jobs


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
    assert example.log("unread").tally.marked == {"A04": [[1, ""]]}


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
    assert [cell.pair.disagreement.value for cell in matrix.lines[1][1]] == [None, 1]


def test_new_filters_are_counted_by_one_job_and_never_in_the_request(example):
    for _ in range(2):
        reply = example.researcher.call("GET", "agreement/?agent=Agent1")
        assert (reply.status_code, reply.json()["code"]) == (202, "counting")
    assert (
        example.researcher.call("GET", "agreement/pictures/votes.csv?agent=Agent1").status_code
        == 409
    )
    assert " data-live" in example.admin.pages.get("/projects/study/results/?agent=Agent1").text
    assert Job.objects.filter(state=JobState.QUEUED).count() == 1
    run_jobs()
    found = example.researcher.call("GET", "agreement/?agent=Agent1").json()
    assert (found["steps"], found["votes"], found["stale"]) == (4, {"1": 1, "2": 0, "3": 2}, False)
    assert " data-live" not in example.admin.pages.get("/projects/study/results/?agent=Agent1").text


def test_a_filtered_snapshot_says_when_it_is_behind_and_then_follows(example):
    def filtered():
        found = example.researcher.call("GET", "agreement/?min_steps=9").json()
        run_jobs()
        return found.get("logs"), found["stale"]

    assert [filtered(), filtered()] == [(None, True), (1, False)]
    example.ann.label(1)
    example.bob.label(1)
    run_jobs()
    assert [filtered(), filtered()] == [(1, True), (2, False)]


def test_only_the_latest_filters_are_kept(example, monkeypatch):
    monkeypatch.setattr(snapshots, "MOST_FILTERED", 2)
    for steps in range(1, 5):
        example.researcher.call("GET", f"agreement/?min_steps={steps}")
    run_jobs()
    kept = example.project.snapshots.order_by("pk")
    assert [each.filters.get("min_steps") for each in kept] == [None, 3, 4]
    assert not Job.objects.filter(state=JobState.FAILED).exists()


def test_people_who_ask_at_once_share_one_snapshot_and_one_job(shared_study):
    at_once(*[lambda: snapshots.ask_for(shared_study.project, Filters(split="s"))] * 4)
    assert shared_study.project.snapshots.count() == Job.objects.count() == 1


def test_a_count_that_failed_says_so_and_is_tried_again_after_a_pause(example, monkeypatch):
    def ask():
        return example.researcher.call("GET", "agreement/?min_steps=2")

    ask()
    with monkeypatch.context() as broken:
        broken.setattr(statistics, "measure_marks", None)
        run_jobs()
    assert (ask().status_code, ask().json()["code"]) == (409, "failed")
    Job.objects.update(finished_at=F("finished_at") - timedelta(minutes=2))
    assert ask().status_code == 202
    run_jobs()
    assert ask().json()["logs"] == 1


@pytest.mark.parametrize(
    "query", ["min_steps=0", "max_steps=x", "min_steps=5&max_steps=4", "agent=%00"]
)
def test_a_bad_filter_is_refused_and_nothing_is_stored(example, query):
    assert example.researcher.call("GET", f"agreement/?{query}").json()["code"] == "invalid"
    assert example.researcher.pages.get(f"/projects/study/results/?{query}").status_code == 400
    assert example.project.snapshots.count() == 1


def test_the_api_the_command_and_an_export_give_the_same_numbers(study):
    for kind, name in (("logs", "logs.jsonl"), ("labels", "labels.csv")):
        study.load(kind, a_file(name, (FIXTURES / name).read_bytes()))
    exported = [GoldLog(**log) for log in study.researcher.gold(min_annotators=2)]
    for filters in ({}, {"agent": "WebSurfer"}, {"category": "Planning Error", "min_steps": 9}):
        study.researcher.call("GET", f"agreement/?{urlencode(filters)}")
        run_jobs()
        served = study.researcher.call("GET", f"agreement/?{urlencode(filters)}").json()
        notebook = measure_gold(exported, **filters).model_dump(mode="json", exclude={"left_out"})
        command = statistics.fresh_agreement(study.project, Filters(**filters)).model_dump(
            mode="json"
        )
        assert served["logs"] > 1
        assert notebook == {key: served[key] for key in notebook}
        for report in (command, served):  # the command has names for pseudonyms
            report["pairs"] = sorted(str(pair | {"annotators": None}) for pair in report["pairs"])
        assert command == {key: served[key] for key in command}
