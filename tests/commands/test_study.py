"""The commands that use the database, as an operator runs them."""

import json
import math

import pytest

from tests.installation import FIXTURES, PASSWORD, Installation
from tests.real_data import REAL_DATA, needs_real_data
from tests.scripted_model import ScriptedModel


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    with Installation(tmp_path_factory.mktemp("sample")) as installation:
        assert installation.run("import", "Sample", FIXTURES / "logs.jsonl") == (
            "sample: 8 logs imported.\n"
        )
        installation.run("import-labels", "sample", FIXTURES / "labels.csv")
        yield installation


def test_labels_become_gold_that_a_run_is_scored_against(sample):
    done = sample.attempt("export", "sample", "--output", "out/gold.jsonl")
    assert (done.stdout, "Left out: 3 (fewer than 3 annotations)" in done.stderr) == ("", True)
    [run] = json.loads(
        sample.run("score", "out/gold.jsonl", FIXTURES / "predictions.jsonl", "--json")
    )["runs"]
    assert (run["logs"], run["predicted"]) == (5, 4)
    assert "sample-model-a" in sample.run("agreement", "sample")
    assert "sample-model-a" not in (sample.folder / "out/gold.jsonl").read_text()


def test_importing_again_is_no_error(sample):
    assert "8 duplicates skipped" in sample.run("import", "sample", FIXTURES / "logs.jsonl")
    assert "21 duplicates skipped" in sample.run("import-labels", "sample", FIXTURES / "labels.csv")


def test_refused_input_names_its_place_while_the_rest_is_imported(sample):
    good = '{"task": "t", "steps": [{"agent": "A", "content": "x"}]}\n'
    (sample.folder / "mixed.jsonl").write_text(good + '{"task": "t", "steps": []}\n')
    done = sample.attempt("import", "mixed", "mixed.jsonl")
    assert (done.returncode, done.stdout) == (1, "mixed: 1 log imported, 1 error.\n")
    assert "mixed.jsonl: line 2: " in done.stderr


@pytest.mark.parametrize(
    ("arguments", "env", "message"),
    [
        (["import", "sample", "nowhere.json"], {}, "nowhere.json: there is no such file"),
        (["agreement", "simple"], {}, "There is no project 'simple'"),
        (
            ["export", "sample", "--output", "x", "--min-annotators", "4"],
            {},
            "no log has 4 or more",
        ),
        (["export", "sample", "--output", "home/secret_key/x"], {}, "cannot be written"),
        (["token", "nobody"], {}, "There is no user"),
        (["add-user", "eve"], {}, "needs a password"),
        (["merge", "sample"], {}, "RASHOMON_MERGE_MODEL"),
        (["serve", "--port", "0"], {"RASHOMON_MERGE_MODEL": "gpt"}, "openai:NAME"),
        (["agreement", "sample"], {"RASHOMON_MAX_STEPS": "many"}, "RASHOMON_MAX_STEPS"),
        (["agreement", "sample"], {"RASHOMON_DATABASE_URL": "mysql://x"}, "RASHOMON_DATABASE_URL"),
    ],
)
def test_a_refusal_is_one_plain_message(sample, arguments, env, message):
    done = sample.attempt(*arguments, **env)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert message in done.stderr


def test_a_user_is_not_half_added_when_their_project_is_unknown(sample):
    options = ("--password-stdin", "--project", "simple")
    assert sample.attempt("add-user", "eve", *options, stdin=PASSWORD).returncode == 1
    assert sample.attempt("token", "eve").returncode == 1


def test_merge_is_the_one_command_that_calls_a_model_and_it_pays_once(installation):
    with ScriptedModel() as model:
        installation.env |= {
            "RASHOMON_MERGE_MODEL": "openai:x",
            "RASHOMON_MERGE_BASE_URL": model.url,
        }
        installation.run("import", "sample", FIXTURES / "logs.jsonl")
        installation.run("import-labels", "sample", FIXTURES / "labels.csv")
        assert model.requests == []
        assert installation.run("merge", "sample").startswith("Steps merged: 16. Kept verbatim: 0.")
        assert installation.run("merge", "sample").startswith("Steps merged: 0.")
        assert len(model.requests) == 16


def matches(measured, expected):
    """Whether every expected figure is there. A statistic is compared by its value."""
    if isinstance(expected, dict):
        measured = measured | measured.get("metrics", {})
        return all(matches(measured[name], value) for name, value in expected.items())
    if isinstance(expected, list):
        return len(measured) == len(expected) and all(map(matches, measured, expected))
    if isinstance(expected, float):
        return math.isclose(measured["value"], expected, abs_tol=1e-9)
    return measured == expected


@needs_real_data
def test_the_real_study_gives_the_right_answers(installation):
    def expected(name):
        return json.loads((REAL_DATA / "expected" / name).read_text())

    def scored(gold, run, *options):
        report = installation.run(
            "score", gold, REAL_DATA / "predictions" / run, "--json", *options
        )
        return json.loads(report)["runs"][0]

    logs = REAL_DATA / "who-and-when"
    assert installation.run("import", "real", logs).startswith("real: 184 logs imported")
    installation.run("import-labels", "real", REAL_DATA / "two-teams.csv")
    agreement = json.loads(installation.run("agreement", "real", "--json"))
    assert matches(agreement, expected("two-teams-agreement.json"))

    installation.run("export", "real", "--output", "gold.jsonl", "--min-annotators", "2")
    for run, figures in expected("scores.json").items():
        split = run.split(".")[1]
        assert matches(scored(logs, run, "--split", split), figures["against_who_and_when"]), run
        if split == "hand-crafted":
            assert matches(scored("gold.jsonl", run), figures["against_two_teams"]), run
