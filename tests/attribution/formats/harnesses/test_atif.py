import pytest

from tests.attribution.formats.harnesses.samples import ATIF, acting, atif
from tests.attribution.formats.samples import read


def test_a_step_keeps_its_reasoning_media_and_results():
    (log,) = read(ATIF).logs
    assert (log.task, log.final_answer) == ("What is this?\n\n[image: images/1.png]", "A ferry.")
    assert log.agents[0].instructions == "Be brief."
    step = log.steps[2]
    assert ("Too small." in step.content, step.time) == (True, "2025-01-02T03:04:05Z")
    assert (step.tool_calls[0].result, step.tool_calls[0].status) == ("Blurred", "error")


def test_a_subagent_follows_its_callers_steps_without_the_context_that_it_copied():
    steps = read(ATIF).logs[0].steps
    assert steps[2].recipient == "expert"
    assert [(step.agent, step.recipient, step.content, step.parent) for step in steps[4:]] == [
        ("lead", "expert", "Name the boat.", 2),
        ("expert", None, "It is a tug.", 2),
    ]


@pytest.mark.parametrize(
    ("tools", "results", "paired"),
    [
        ("ab", "12", [("a", "1"), ("b", "2")]),
        ("a", "12", [("a", "1\n\n2")]),
        ("ab", "1", [("a", None), ("b", None), ("observation", "1")]),
        ("", "1", [("observation", "1")]),
    ],
)
def test_results_without_ids_are_paired_only_where_that_is_clear(tools, results, paired):
    step = acting(tools, *({"content": text} for text in results)) | {"message": "Go."}
    calls = read(atif(step)).logs[0].steps[0].tool_calls
    assert [(call.name, call.result) for call in calls] == paired


def test_parts_of_the_run_that_lie_in_other_files_are_reported():
    link = {"subagent_trajectory_ref": [{"trajectory_path": "sub.json"}]}
    copied = {"source": "user", "message": "Go.", "is_copied_context": True}
    outcome = read(atif(copied, acting("", link), continued_trajectory_ref="next.json"))
    assert [step.content for step in outcome.logs[0].steps] == [
        "[Copied from an earlier part of the run]\n\nGo.",
        "[Handed to a subagent: sub.json]",
    ]
    assert ["another file" in warning for warning in outcome.warnings] == [True, True]


def test_a_harbor_run_is_named_after_its_trial():
    (log,) = read(ATIF, "job/ferry__x1/agent/trajectory.json").logs
    assert (log.id, log.split) == ("ferry__x1/trajectory", "lead")


def test_an_unfinished_run_has_no_final_answer():
    assert (
        read(atif(acting("a", {"content": "1"}) | {"message": "Go."})).logs[0].final_answer is None
    )
