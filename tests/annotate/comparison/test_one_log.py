import pytest

from annotate.labeling.models import Exposure
from annotate.projects.models import Role
from annotate.runs.models import RunState
from annotate.runs.services import set_state
from tests.runs import a_sample, add_run
from tests.study import a_log


def page(person, study, name="one", **query):
    return person.pages.get(f"/projects/study/compare/{study.log(name).pk}/", query)


def test_the_page_says_what_became_of_each_step_and_of_each_sample(example):
    said = {"step": 8, "reason": "<b>Wrong</b> sum", "ideal_action": "Add again"}
    add_run(
        example,
        a_sample("one", said, 2, notes=["The log was shortened."]),
        a_sample("one", 8, 40, {"step": None, "agent": "Planner"}, sample=1),
        a_sample("one", sample=2, failure="refused"),
        invented=True,
    )
    text = page(example.researcher, example).text
    for expected in (
        "found: step </span>8",
        "missed: step </span>5",
        "model-only: step </span>2",
        "&lt;b&gt;Wrong&lt;/b&gt; sum",
        "Add again",
        "ann doubts 8",
        "2 of 2 samples",
        "3 of 3 votes",
        "Sample 2 failed: <b>refused</b>",
        "The log was shortened.",
        "Step 40 is outside the log",
        "<bdi>Planner</bdi>, but names no step",
        "sample: invented",
    ):
        assert expected in text


def test_a_run_that_never_tried_the_log_has_no_prediction(example):
    run = add_run(example, a_sample("unread", 1))
    assert "No run has tried this log" in page(example.researcher, example).text
    assert "<b>No prediction</b>" in page(example.researcher, example, run=run.pk).text


def test_a_log_without_gold_shows_the_run_and_no_reference_in_its_place(study):
    study.add_logs(a_log("one", references=[{"step": 1, "reason": "REFERENCE"}]))
    add_run(study, a_sample("one", 4), against="live")
    text = page(study.researcher, study).text
    assert "(unlabelled), so nothing is found or missed" in text
    assert "is-missed" not in text and "REFERENCE" not in text
    assert "Steps 0 to 3" in text and "Steps 5 to 8" in text
    against = study.researcher.call("GET", "compare/one/?against=references").json()
    assert (against["runs"][0]["missed"], against["runs"][0]["model_only"]) == ([1], [4])


def test_runs_stand_in_the_order_asked_for(example):
    first, second = (add_run(example, a_sample("one", 5), name=name) for name in "ab")
    found = example.researcher.call("GET", f"compare/one/?run={first.pk}&run={second.pk}").json()
    assert [run["name"] for run in found["runs"]] == ["a", "b"]


@pytest.mark.parametrize(
    ("query", "status"),
    [
        ("run=x", 400),
        (f"run={10**30}", 400),
        ("run=999999", 404),
        ("against=nothing", 400),
        ("&".join(f"run={n}" for n in range(7)), 400),
    ],
)
def test_a_bad_choice_is_refused_before_anything_is_revealed(example, query, status):
    assert example.researcher.call("POST", f"compare/one/?{query}").status_code == status
    assert not Exposure.objects.exists()


def test_an_unfinished_run_or_one_of_another_split_is_refused(study):
    study.add_logs(a_log("one", split="a"), a_log("two", split="b"))
    other, working = add_run(study, split="b"), add_run(study, name="Working")
    set_state(working, RunState.WORKING)
    assert "only the split b" in page(study.researcher, study, run=other.pk).text
    assert page(study.researcher, study, run=working.pk).status_code == 409


def test_predictions_alone_need_the_confirmation_of_someone_who_could_label(example):
    add_run(example, a_sample("unread", {"step": 1, "reason": "MODEL-REASON"}))
    admin = example.join("blind", Role.ADMIN)
    asked = page(admin, example, "unread")
    assert "Stay blind" in asked.text and "MODEL-REASON" not in asked.text
    assert (
        "MODEL-REASON"
        in admin.pages.post(asked.request["PATH_INFO"], {"reveal": ""}, follow=True).text
    )
    assert admin.call("POST", "next/").status_code == 204


def test_the_results_page_and_this_one_lead_to_each_other(example):
    number = example.log("one").pk
    results = f"/projects/study/logs/{number}/results/"
    assert f"/compare/{number}/?against=live" in example.researcher.pages.get(results).text
    assert results in page(example.researcher, example).text
