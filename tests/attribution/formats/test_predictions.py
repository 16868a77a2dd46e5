import gzip

import pytest

from attribution.formats import read_predictions
from attribution.labels import PredictedStep, Prediction
from tests.attribution.formats.samples import Outcome, file, lines, log_fields

GOOD = {"log": "a", "steps": [{"step": 4}]}


def read(content, name="run.jsonl"):
    return Outcome(read_predictions(file(content, name)))


@pytest.mark.parametrize(
    "fields",
    [
        {"log": "7", "steps": [{"step": 4}]},
        {"log": 7, "sample": "0", "steps": [{"Step": "4.0", "reason": None}]},
        {"log": "7", "steps": [4]},
        {"log": "7", "step": 4},
    ],
)
def test_only_the_log_and_the_step_are_needed(fields):
    assert read(lines(fields)).values == [Prediction(log="7", steps=[PredictedStep(step=4)])]


def test_impossible_steps_keep_their_place():
    [prediction] = read(lines({"log": "a", "steps": [-1, 10**30, "early", 2]})).values
    assert [step.step for step in prediction.steps] == [-1, 10**30, None, 2]


def test_a_missing_sample_number_means_the_next_for_that_log():
    text = lines(GOOD, {**GOOD, "log": "b"}, {**GOOD, "sample": 5}, {"log": "a", "steps": []})
    samples = [(prediction.log, prediction.sample) for prediction in read(text).values]
    assert samples == [("a", 0), ("b", 0), ("a", 5), ("a", 6)]


def test_a_sample_given_twice_counts_once():
    outcome = read(lines({**GOOD, "sample": 0}, {**GOOD, "sample": 0}))
    assert (len(outcome.values), len(outcome.warnings), outcome.errors) == (1, 1, [])


@pytest.mark.parametrize("bad", ['{"log": "cut', "[1]", '{"log": "b"}', '{"steps": []}'])
def test_a_line_that_cannot_be_read_is_a_warning(bad):
    outcome = read(lines(GOOD) + bad + "\n" + lines(GOOD))
    assert (len(outcome.values), outcome.errors) == (2, [])
    assert outcome.warnings[0].startswith("run.jsonl: line 2")


def test_an_unreadable_confidence_does_not_cost_the_step():
    outcome = read(lines({"log": "a", "step": 4, "agent": "A", "confidence": "high"}))
    assert outcome.values[0].steps == (PredictedStep(step=4, agent="A"),)
    assert '"confidence"' in outcome.warnings[0]


def test_a_newer_version_is_an_error():
    assert "format version 2" in read(lines({**GOOD, "version": 2})).errors[0]


@pytest.mark.parametrize("content", ["", "Some notes", lines(log_fields()), b"%PDF-1.4"])
@pytest.mark.parametrize("name", ["run.txt", "run.jsonl"])
def test_a_file_of_something_else_is_an_error(content, name):
    [error] = read(content, name).errors
    assert "not a predictions file" in error


@pytest.mark.parametrize(
    ("reply", "step", "agent"),
    [
        ("Agent Name: Data_Expert\nStep Number: 12", 12, "Data_Expert"),
        ("**Agent Name:** Surfer  \n**Step Number**: 6 (its 2nd turn)", 6, "Surfer"),
        ("- **Agent Name: Surfer**\n- **Step Number: Step 6.**", 6, "Surfer"),
        ("### Agent name:\n`Surfer`\n### Step number:\n[6]", 6, "Surfer"),
        ("1. Agent Name: (Surfer), Step Number: (6)", 6, "Surfer"),
        ("Agent Name: Planner (-> Surfer)\nStep\u00a0Number: -1", -1, "Planner (-> Surfer)"),
        ("Agent Name: Surfer\nStep Number: N/A (all 5 were fine)", None, "Surfer"),
        ("Agent Name: Surfer\nStep Number: 2.5", None, "Surfer"),
        ("Agent Name:\nStep Number: 3", 3, None),
        ("<think>\nStep Number: 1\n</think>\nAgent Name: Surfer\nStep Number: 2", 2, "Surfer"),
        ("I must give a Step Number: 9, say.\nAgent Name: Surfer\nStep Number: 2", 2, "Surfer"),
    ],
)
def test_a_free_reply_gives_its_step_and_agent(reply, step, agent):
    [prediction] = read(f"Prediction for 7.json:\n{reply}", "run.txt").values
    assert prediction == Prediction(log="7.json", steps=[PredictedStep(step=step, agent=agent)])


def test_a_run_is_read_block_by_block_past_its_chatter():
    rule = "=" * 50
    text = f"""--- Starting Analysis: mixed ---
--- Analyzing File: 1.json ---
LLM Prediction for segment 0-8: upper half
Prediction for 1.json: Error found.
Agent Name: Surfer
Step Number: 4
Reason provided by LLM: Wrong month.
It never checked.

{rule}
Prediction for 2.json:
Failed to get prediction.
{rule}
--- Analyzing File: 3.json ---
LLM Evaluation: Step Number: 8
No decisive errors found by step-by-step analysis in file 3.json
Prediction for 4.json:
Agent Name: None
Step Number: N/A
--- Analysis Complete ---
"""
    outcome = read(gzip.compress(text.replace("\n", "\r\n").encode("utf-16")), "run.txt.gz")
    found = PredictedStep(step=4, agent="Surfer", reason="Wrong month.\nIt never checked.")
    assert outcome.values == [
        Prediction(log="1.json", steps=[found]),
        *(Prediction(log=f"{number}.json") for number in (2, 3, 4)),
    ]
    [warning] = outcome.warnings
    assert "line 11 and 1 more" in warning


def test_a_failed_sample_needs_no_steps_and_an_empty_failure_is_none():
    failed, answered = read(
        lines({"log": "a", "failure": "refused"}, {"log": "a", "failure": "", "step": 1})
    ).values
    assert (failed.failure, answered.failure) == ("refused", None)
