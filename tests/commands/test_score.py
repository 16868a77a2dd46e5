import gzip
import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from annotate.site.commands.score import command
from annotate.site.commands.tables import print_agreement
from attribution.agreement import LogVotes, measure_votes
from attribution.formats import dump_line
from tests.attribution.scoring.cases import log, said, voted
from tests.real_data import REAL_DATA, needs_real_data

CHECKOUT = Path(__file__).resolve().parents[2]


@pytest.fixture(autouse=True)
def study(tmp_path, monkeypatch):
    """Eight logs, and a run with two right, four wrong and two unanswered."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")
    write("gold.jsonl", *(voted(f"Trips/{n}", marks=[[1, 2], [1]]) for n in range(8)))
    write("run.jsonl", *(said(f"{n}.json", 1 if n < 2 else 2) for n in range(6)))


def write(name, *lines):
    path = Path(name)
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(b"".join(map(dump_line, lines)))


def run(*arguments):
    return CliRunner().invoke(command, list(map(str, arguments)), catch_exceptions=False)


def scored(*arguments):
    result = run(*arguments, "--json")
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


def refusal(*arguments):
    result = run(*arguments)
    assert (result.exit_code, result.stdout) == (1, "")
    return result.stderr


def test_json_gives_each_run_and_baseline_with_what_it_rests_on():
    report = scored("gold.jsonl", "run.jsonl")
    [found] = report["runs"]
    assert (found["name"], found["logs"], found["predicted"]) == ("run.jsonl", 8, 6)
    assert found["metrics"]["step_accuracy"]["value"] == 0.25
    assert len(report["baselines"]) == 4
    for row in (found, *report["baselines"]):
        for metric in ("ndcg@5", "vote_ndcg@5", "step_accuracy", "agent_accuracy"):
            assert set(row["metrics"][metric]) == {"value", "low", "high"}


def test_tables_go_to_standard_output_and_warnings_to_standard_error():
    result = run("gold.jsonl", "run.jsonl")
    assert result.exit_code == 0
    for shown in ("8 logs", "votes", "25.0%", "6 of 8", "baseline: random", "too narrow"):
        assert shown in result.stdout
    assert result.stderr == (
        "warning: run.jsonl: logs with no prediction, scored 0: 2 (Trips/6, Trips/7)\n"
    )


@pytest.mark.parametrize("columns", ["30", "80"])
def test_names_stay_text_and_nothing_is_cut(columns, monkeypatch):
    monkeypatch.setenv("COLUMNS", columns)
    name = "[red]:smile:\x1b" + "Q" * 100 + ".jsonl"
    shutil.copy("run.jsonl", name)
    output = run("gold.jsonl", name).stdout
    assert "[red]:smile:\\x1b" in output
    assert output.count("Q") == 100 * output.count("[red]")
    assert "…" not in output
    assert max(map(len, output.splitlines())) <= 80


def test_linear_gain_changes_only_ndcg():
    usual, linear = (
        scored("gold.jsonl", "run.jsonl", *option)["runs"][0]["metrics"]
        for option in ([], ["--gain", "linear"])
    )
    assert [metric for metric in usual if usual[metric] != linear[metric]] == ["ndcg@5"]


def test_gold_may_be_a_folder_or_an_archive():
    Path("export").mkdir()
    shutil.copy("gold.jsonl", "export")
    Path("export/README.md").write_text("About this export.")
    shutil.make_archive("export", "zip", "export")
    plain = scored("gold.jsonl", "run.jsonl")
    assert scored("export", "run.jsonl") == scored("export.zip", "run.jsonl") == plain


def test_runs_in_files_of_one_name_are_kept_apart():
    write("a/run.jsonl", said("0", 1))
    write("b/run.jsonl", said("0", 1), said("1", 1))
    Path("b/README.md").write_text("About this run.")
    runs = scored("gold.jsonl", "a/run.jsonl", "b", "a/run.jsonl")["runs"]
    assert [(each["name"], each["predicted"]) for each in runs] == [
        ("a/run.jsonl", 1),
        ("b/run.jsonl", 2),
    ]


def test_a_compressed_run_is_read_but_an_archive_of_runs_is_not_pooled():
    Path("run.jsonl.gz").write_bytes(gzip.compress(Path("run.jsonl").read_bytes()))
    assert scored("gold.jsonl", "run.jsonl.gz")["runs"][0]["predicted"] == 6
    write("runs/a.jsonl", said("0", 1))
    write("runs/b.jsonl", said("1", 1))
    shutil.make_archive("runs", "zip", "runs")
    assert "unpack it" in refusal("gold.jsonl", "runs.zip")


def test_a_folder_of_mp_bench_results_is_one_run_packed_or_not():
    for seed in range(3):
        result = Path(f"mine/seed_{seed}/Trips/0.json")
        result.parent.mkdir(parents=True)
        result.write_text('{"failure_attribution": [{"step_number": "1"}]}')
    shutil.make_archive("mine", "zip", "mine")
    runs = scored("gold.jsonl", "mine", "mine.zip")["runs"]
    assert [(run["name"], run["predicted"], run["coverage"]["pooled_logs"]) for run in runs] == [
        ("mine", 1, 1),
        ("mine.zip", 1, 1),
    ]


def test_hundreds_of_faulty_predictions_are_a_few_warnings():
    write("run.jsonl", said("0", 99), *(said(f"other {n}", 1) for n in range(300)))
    with Path("run.jsonl").open("a") as file:
        file.write('{"log": "3"}\n' * 200)
    result = run("gold.jsonl", "run.jsonl")
    assert result.exit_code == 0
    assert "unknown logs, ignored: 300" in result.stderr
    assert "step 99 of Trips/0" in result.stderr
    assert len(result.stderr.splitlines()) < 20


def test_a_run_for_other_logs_is_flagged_beside_its_numbers_too():
    write("run.jsonl", said("Elsewhere/1", 1))
    result = run("gold.jsonl", "run.jsonl")
    assert "WARNING: run.jsonl: None of this run's logs" in result.stdout
    assert "None of this run's logs" in result.stderr


def test_several_splits_need_the_split_option():
    write("gold.jsonl", log("Easy/0", references=[1]), log("Hard/0", references=[2]))
    assert '--split with one of "Easy", "Hard"' in refusal("gold.jsonl", "run.jsonl")
    assert '"Easy", "Hard"' in refusal("gold.jsonl", "run.jsonl", "--split", "medium")
    assert scored("gold.jsonl", "run.jsonl", "--split", "easy")["split"] == "Easy"


def test_one_broken_gold_line_means_no_numbers():
    with Path("gold.jsonl").open("a") as file:
        file.write('{"task": "cut off", "steps": [\n')
    assert "gold.jsonl: line 9" in refusal("gold.jsonl", "run.jsonl", "--json")


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["absent.jsonl", "run.jsonl"], "absent.jsonl"),
        (["gold.jsonl", "run.jsonl", "absent.jsonl"], "absent.jsonl"),
        (["gold.jsonl", "run.jsonl", "empty.txt"], "empty.txt"),
        (["gold.jsonl", "picture.png"], "picture.png"),
        (["run.jsonl", "gold.jsonl"], "run.jsonl"),
        (["gold.jsonl", "folder"], "folder"),
        (["gold.jsonl", "run.jsonl", "folder"], "folder"),
        (["folder", "run.jsonl"], "no logs"),
    ],
)
def test_input_that_cannot_be_used_is_refused_by_name(arguments, named):
    Path("empty.txt").touch()
    Path("picture.png").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(range(256)))
    Path("folder").mkdir()
    assert named in refusal(*arguments)


def test_a_bad_limit_is_refused_by_name(monkeypatch):
    monkeypatch.setenv("RASHOMON_MAX_STEPS", "many")
    assert "RASHOMON_MAX_STEPS" in refusal("gold.jsonl", "run.jsonl")


def test_an_undefined_score_is_printed_with_its_reason():
    write("gold.jsonl", voted("Trips/0", marks=[[]]))
    output = run("gold.jsonl", "run.jsonl").stdout
    assert "Left out: 1 log (nobody marked a step)" in output
    assert "Undefined: no log has a gold step" in output
    assert "0.0" not in output


def test_the_command_needs_no_django():
    check = "import sys, annotate.site.commands.score; sys.exit('django' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], cwd=CHECKOUT).returncode == 0


def test_the_agreement_tables_say_what_each_number_rests_on(capsys):
    odd = "[/b]" + "Q" * 60
    print_agreement(
        measure_votes(
            [
                LogVotes(4, {"Ana": frozenset({0, 1}), odd: frozenset({2, 3})}),
                LogVotes(5, {"Ana": frozenset({0, 1}), odd: frozenset({1, 2})}),
                LogVotes(4, {"李明": frozenset({1})}),
            ]
        )
    )
    output = capsys.readouterr().out
    for shown in ("9 steps of 2 logs", "Left out: 1 log", "no log in common", "[/b]", "李明"):
        assert shown in output
    assert "-1.000 to 0.167" in output
    assert output.count("Q") == 120
    assert max(map(len, output.splitlines())) <= 80


@needs_real_data
def test_a_real_run_gets_its_authors_own_figures():
    llama = REAL_DATA / "predictions" / "llama-8b-step-by-step.algorithm-generated.txt"
    output = run(REAL_DATA / "who-and-when", llama, "--split", "algorithm-generated").stdout
    lines = [line.split() for line in output.splitlines() if line.startswith(llama.name)]
    assert [line[1] for line in lines[2:4]] == ["16.7%", "35.7%"]
