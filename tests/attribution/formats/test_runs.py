import json

import pytest

from attribution.formats import read_predictions
from attribution.formats.runs import KnownLog, Stray, read_run
from attribution.labels import Origin, PredictedStep, Prediction
from tests.attribution.formats.samples import Outcome, file, lines, zipped

LOGS = [
    KnownLog("Hand-Crafted/1", "Hand-Crafted", "Find the ferry", 3),
    KnownLog("Hand-Crafted/2", "Hand-Crafted", "Count the rain", 5),
    KnownLog("Algorithm-Generated/1", "Algorithm-Generated", "Find the ferry", 4),
]
MODEL = "results/openai_x/all_at_once"


def read(members, logs=LOGS):
    files = [file(content, name, named=len(members) == 1) for name, content in members.items()]
    return Outcome(read_run(files, logs))


def result(*steps, task=None, length=0, **more):
    log = {"question": task, "history": [{"content": "…"}] * length} if task else {}
    found = [{"agent_name": "Surfer", "step_number": str(step)} for step in steps]
    return json.dumps({**log, "failure_attribution": found, **more})


def said(outcome):
    return [(p.log, p.sample, [entry.step for entry in p.steps]) for p in outcome.values]


@pytest.mark.parametrize("packed", [False, True])
def test_each_seed_of_a_result_folder_is_a_sample(packed):
    members = {
        f"{MODEL}/seed_0/Hand-Crafted/2.json": result(1, 2),
        f"{MODEL}/seed_2/Hand-Crafted/2.json": result(),
        f"{MODEL}/unified_x/Hand-Crafted/2.json": json.dumps({"final_fail_annotations": {}}),
    }
    outcome = read({"all.zip": zipped(members)} if packed else members)
    assert said(outcome) == [("Hand-Crafted/2", 0, [1, 2]), ("Hand-Crafted/2", 2, [])]
    assert outcome.values[0].origin == Origin(model="openai_x", method="all_at_once")
    assert outcome.errors == outcome.warnings == []


def test_a_result_keeps_the_models_words_and_none_of_the_labels_beside_them():
    step = {"agent_name": "Surfer", "step_number": "Step 1", "failure_reason": "Wrong month"}
    step |= {"ideal_action": "Read June", "fail_category": "Planning Errors"}
    labelled = [{"step": "0", "fail_annotation": "1", "fail_reason": "A person's"}] * 3
    content = result(question="Find the ferry", history=labelled, failure_attribution=[step])
    [sample] = read({"seed_0/manual/9.json": content}).values
    assert sample.steps == (
        PredictedStep(
            step=1,
            agent="Surfer",
            reason="Wrong month",
            ideal_action="Read June",
            category="Planning Errors",
        ),
    )


def test_a_result_finds_its_log_by_content_whatever_its_number():
    outcome = read(
        {
            "seed_0/manual/1.json": result(1, task="Count the rain", length=5),
            "seed_0/automatic/2.json": result(2, task="Find the ferry", length=4),
        }
    )
    assert said(outcome) == [("Hand-Crafted/2", 0, [1]), ("Algorithm-Generated/1", 0, [2])]


@pytest.mark.parametrize("folder", ["manual", "Hand-Crafted"])
@pytest.mark.parametrize(("task", "length"), [("Count the rain", 6), ("Another task", 5)])
def test_a_result_of_another_log_is_not_taken_for_its_namesake(folder, task, length):
    outcome = read({f"seed_0/{folder}/2.json": result(1, task=task, length=length)})
    assert outcome.values == [Stray(f"{folder}/2")]


@pytest.mark.parametrize("other", ["results/other/all_at_once/seed_1", f"{MODEL}/seed_1/temp_0.5"])
def test_the_results_of_two_runs_are_not_pooled(other):
    paths = (f"{MODEL}/seed_0/Hand-Crafted/1.json", f"{other}/Hand-Crafted/1.json")
    [error] = read(dict.fromkeys(paths, result(1))).errors
    assert "several runs" in error


def test_two_files_that_predict_one_log_are_not_pooled():
    sample = lines({"log": "Hand-Crafted/1", "step": 1})
    [error] = read({"a.jsonl": sample, "b.jsonl": sample}).errors
    assert error.startswith('b.jsonl: "Hand-Crafted/1" is predicted in "a.jsonl" too')


def test_an_entry_is_ranked_steps_by_number_and_says_that_it_trusts_the_numbers():
    outcome = read(
        {
            "mine/predictions_manual.json": '{"1": [2, 0], "2": []}',
            "mine/predictions_automatic.json": '{"1": [3]}',
            "mine/metadata.json": '{"model_name": "Mine"}',
        }
    )
    assert said(outcome) == [
        ("Hand-Crafted/1", 0, [2, 0]),
        ("Hand-Crafted/2", 0, []),
        ("Algorithm-Generated/1", 0, [3]),
    ]
    [warning] = outcome.warnings
    assert "by its number alone" in warning


def test_an_entry_for_their_other_split_matches_nothing_in_this_one():
    outcome = read({"predictions_automatic.json": '{"1": [3]}'}, LOGS[:2])
    assert outcome.values == [Stray("automatic/1")]


def test_the_index_of_our_export_settles_the_numbers_of_an_entry():
    index = lines({"file": "manual/1.json", "rashomon_id": "Hand-Crafted/2", "annotators": {}})
    files = [file('{"1": [4]}', "predictions_manual.json"), file(index, "index.jsonl")]
    outcome = Outcome(read_run(files, LOGS))
    assert (said(outcome), outcome.errors, outcome.warnings) == (
        [("Hand-Crafted/2", 0, [4])],
        [],
        [],
    )


def test_a_name_that_fits_two_splits_asks_for_the_split():
    text = "Prediction for 1.json:\nStep Number: 2\n"
    assert "choose the split" in read({"run.txt": text}).errors[0]
    assert said(read({"run.txt": text}, LOGS[:2])) == [("Hand-Crafted/1", 0, [2])]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"failure_attribution": null}', "must be a list of steps"),
        ('{"failure_attribution": [3]}', "a step must be an object"),
        (result(1)[:-9], "cut short"),
        ("", "empty"),
    ],
)
def test_a_damaged_result_in_a_folder_is_an_error_and_not_a_missing_sample(content, cause):
    members = {"seed_0/Hand-Crafted/1.json": result(1), "seed_0/Hand-Crafted/2.json": content}
    [error] = read(members).errors
    assert error.startswith("seed_0/Hand-Crafted/2.json")
    assert cause in error


def test_an_entry_is_read_alone_too():
    assert Outcome(read_predictions(file('{"a/1": ["2", null, 0.0]}', "entry.json"))).values == [
        Prediction(log="a/1", steps=[{"step": 2}, {"step": 0}])
    ]
