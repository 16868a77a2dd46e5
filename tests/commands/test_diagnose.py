import json

import pytest

from attribution import attribute, planted, score, train
from attribution.formats import dump_line
from tests.scripted_model import ScriptedModel, blaming

LOGS = planted.logs(0, 10)


@pytest.fixture
def logs(tmp_path):
    path = tmp_path / "planted.jsonl"
    path.write_bytes(b"".join(map(dump_line, LOGS)))
    return str(path)


def lines(text):
    return [json.loads(line) for line in text.splitlines()]


def test_a_ranker_is_trained_used_and_written_up_with_no_database(installation, logs, tmp_path):
    weights, page = str(tmp_path / "weights"), tmp_path / "report.html"
    trained = installation.attempt(
        "train", logs, "--method", "ranker", "--output", weights, "--option", "trees=5"
    )
    assert (trained.returncode, "40 logs" in trained.stdout) == (0, True), trained.stderr
    used = installation.attempt(
        "attribute", logs, "--method", "ranker", "--weights", weights, "--html", str(page)
    )
    expected = attribute(LOGS, "ranker", weights=weights)
    assert lines(used.stdout) == [json.loads(dump_line(each)) for each in expected]
    assert all(each.steps[0].factors for each in expected)
    assert all(log.id in page.read_text(encoding="utf-8") for log in LOGS)
    assert "trained in-domain" in score(LOGS, {"ranker": expected}).runs[0].warnings[-1]
    assert "token" not in used.stderr
    assert not list((installation.folder / "home").glob("*.sqlite3"))


def test_options_reach_the_method_and_a_stopped_run_is_written_up_as_such(
    installation, logs, tmp_path
):
    page = tmp_path / "report.html"
    with ScriptedModel() as server:
        server.default = blaming(999)
        ran = installation.attempt(
            *("attribute", logs, "--method", "agentlocate", "--option", "evaluators=false"),
            *("--model", "openai:m", "--base-url", server.url, "--context-tokens", "32000"),
            *("--budget-calls", "2", "--parallel", "1", "--html", str(page)),
        )
    made = lines(ran.stdout)
    assert [each["origin"]["settings"]["options"]["evaluators"] for each in made] == [False] * 2
    assert (ran.returncode, "2 samples named a step that is not" in ran.stderr) == (1, True)
    assert LOGS[-1].id in page.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        (["rules", "--option", "k"], "is not NAME=VALUE"),
        (["rules", "--option", "k=2"], "rules has no option 'k'"),
        (["rules", "--rules", "missing.json"], "missing.json"),
        (["falat", "--rules", "missing.json"], "not for falat"),
        (["rules", "--option", "built_in=false"], "no rule is left"),
        (["rules", "--html", "planted.jsonl"], "is in the way"),
        (["rules", "--html", "."], "is a folder"),
    ],
)
def test_a_wrong_choice_is_refused_before_any_work(installation, logs, more, cause):
    ran = installation.attempt("attribute", logs, "--method", *more)
    assert (ran.returncode != 0, ran.stdout, cause in ran.stderr) == (True, "", True), ran.stderr


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda at: attribute(LOGS, "ranker"), "ranker needs weights"),
        (lambda at: attribute(LOGS, "rules", weights=at), "takes no weights"),
        (lambda at: attribute(LOGS, "rules", replay=planted.replay), "replays nothing"),
        (lambda at: train(LOGS, "rules", at), "rules is not trained"),
        (lambda at: train(LOGS, "ranker", at, model="openai:m"), "uses no model"),
        (lambda at: train(LOGS, "agentlocate", at, base_url="http://127.0.0.1/"), "no model"),
    ],
)
def test_what_a_method_cannot_use_is_refused_and_not_ignored(tmp_path, call, cause):
    with pytest.raises(ValueError, match=cause):
        call(tmp_path / "weights")
    assert not list(tmp_path.iterdir())


def test_a_run_on_every_split_is_no_mismatch_for_one_of_them():
    logs = [LOGS[0].model_copy(update={"split": "small"}), *LOGS[1:4]]
    [run] = score(logs, {"rules": attribute(logs, "rules")}, split="small").runs
    assert (run.logs, run.mismatch) == (1, None)
