import pytest

from tests.releasing import freeze
from tests.study import run_jobs


@pytest.fixture
def two(study):
    study.add_logs("same", "edited", "dropped", "new")
    study.add_labels(
        "same,x,1,,r\nedited,x,1,,Old\nedited,x,2,,Gone\nedited,x,3,,Kept\ndropped,x,1,,r\n"
    )
    freeze(study, min_annotators=1)
    study.add_labels(
        "edited,x,1,,<New>\nedited,x,3,,Kept\nedited,x,4,,More\nnew,y,1,,r\n", replace=True
    )
    study.admin.call("PATCH", "assignment/", logs=["dropped"], retired=True)
    study.researcher.call("PATCH", "credits/", title="Better")
    run_jobs()
    freeze(study, "v2", min_annotators=1)
    return study


def test_the_totals_count_each_log_once(two):
    assert two.researcher.call("GET", "releases/v2/changes/").json() == {
        **{"added": 1, "removed": 1, "changed": 1, "unchanged": 1},
        **{"moved": 0, "credits": ["title"]},
    }


def test_a_changed_log_shows_each_step_that_differs(two):
    changes = two.researcher.call("GET", "releases/v2/changes/logs/").json()["results"]
    assert [(each["log"], each["kind"]) for each in changes] == [
        *[("edited", "changed"), ("dropped", "removed"), ("new", "added")]
    ]
    reasons = [
        (step["step"], *(step[side] and step[side]["reason"] for side in ("before", "after")))
        for step in changes[0]["steps"]
    ]
    assert reasons == [(1, "Old", "<New>"), (2, "Gone", None), (4, None, "More")]
    assert {tuple(step["perspectives"]) for step in changes[0]["steps"]} == {("A09",)}
    assert "&lt;New&gt;" in two.researcher.pages.get("/projects/study/releases/v2/changes/").text


def test_any_two_can_be_compared_and_the_first_has_none_before_it(two):
    freeze(two, "v3", min_annotators=1)
    assert two.researcher.call("GET", "releases/v3/changes/").json()["unchanged"] == 3
    assert two.researcher.call("GET", "releases/v3/changes/?since=v1").json()["added"] == 1
    assert "first release" in two.researcher.call("GET", "releases/v1/changes/").json()["detail"]


def test_logs_that_moved_between_partitions_are_counted(study):
    study.add_logs("one", "two")
    study.add_labels("one,x,1,,r\ntwo,x,1,,r\n")
    freeze(study, min_annotators=1, partitioning={"train": 100, "dev": 0, "test": 0})
    freeze(study, "v2", min_annotators=1, partitioning={"train": 50, "dev": 0, "test": 50})
    totals = study.researcher.call("GET", "releases/v2/changes/").json()
    assert (totals["moved"], totals["changed"], totals["unchanged"]) == (1, 0, 2)
