import json

import pytest

from attribution.formats import list_files, read_logs
from attribution.labels import Mark
from attribution.logs import Reference
from tests.attribution.datasets.gold import (
    LOGS,
    PLAIN,
    annotations,
    gold_log,
    import_labels,
    imported,
    write,
)
from tests.attribution.formats.samples import Outcome

UNRULY = ["../../up", "/etc/x", "a/b", "a_b", "A/B", "b~2", "a\\b", "..", "CON", ".git", "茶" * 200]


def load(path):
    return json.loads(path.read_text(encoding="utf-8"))


def logs_in(path):
    return Outcome(read_logs(list(list_files([path]))))


@pytest.mark.parametrize("name", ["mp-bench", "who-and-when"])
def test_ids_neither_leave_the_folder_nor_collide(name, tmp_path):
    logs = [
        gold_log(f"{n}/{each}"[:200], {"../A1": [0]}, split=split)
        for n, split in enumerate(["../..", "__MACOSX"])
        for each in UNRULY
    ]
    (tmp_path / "deep" / "down").mkdir(parents=True)
    path, written = write(name, tmp_path / "deep" / "down", logs)
    files = list(tmp_path.rglob("*.json"))
    assert all(file.is_relative_to(path) for file in files)
    assert len({str(file).casefold() for file in files}) == len(files)
    readable = path / "annotated" / "1" if name == "mp-bench" else path
    assert sorted(logs_in(readable).ids) == sorted(log.id for log in logs)
    assert written.logs == len(logs)


def test_mp_bench_has_the_seats_splits_and_fields_that_its_scripts_read(tmp_path):
    path, written = write("mp-bench", tmp_path, PLAIN)
    first = load(path / "annotated/1/manual/1.json")
    assert (first["question"], first["ground_truth"]) == ("When is the ferry?", "9:15")
    assert [(t["step"], t["role"], t["fail_annotation"]) for t in first["history"]] == [
        ("0", "Planner (-> Surfer)", "0"),
        ("1", "Planner (thought)", "0"),
        ("2", "Surfer", "1"),
        ("3", "Writer", "1"),
    ]
    merged = load(path / "annotated/unified_rashomon/manual/1.json")["final_fail_annotations"]
    assert list(merged) == ["3", "2"]
    assert merged["2"] == {
        "fail_reason": "Wrong page",
        "ideal_action": "",
        "fail_category": "Tool",
        "annotator_count": 1,
    }
    index = [json.loads(line) for line in (path / "index.jsonl").read_bytes().splitlines()]
    assert [(line["file"], line["rashomon_id"], line["annotators"]) for line in index] == [
        ("manual/1.json", "Hand-Crafted/46", {"1": "A1", "2": "A2", "3": "A10"}),
        ("automatic/1.json", "Algorithm-Generated/46", {"1": "A2", "2": "A4"}),
        ("manual/2.json", "calm", {"1": "A1", "2": "A2", "3": "A4"}),
    ]
    [warning] = written.warnings
    assert "exactly three annotators: 1." in warning


def test_mp_benchs_label_files_list_only_failures_since_its_leaderboard_counts_entries(tmp_path):
    path, _ = write("mp-bench", tmp_path, PLAIN)
    files = sorted(path.glob("MP-Bench/*/manual/1.json"))
    steps = [[entry["step"] for entry in load(file)["annotation"]] for file in files]
    assert steps == [["2", "3"], ["3"], []]


@pytest.mark.parametrize("layout", ["MP-Bench", "annotated"])
def test_each_layout_alone_imports_to_the_same_marks(layout, tmp_path):
    outcome = import_labels(write("mp-bench", tmp_path)[0] / layout)
    assert (len(outcome.values), outcome.errors) == (1, [])
    assert imported(outcome) == annotations()


def test_who_and_when_reads_back_with_the_blamed_step_as_its_reference(tmp_path):
    path, written = write("who-and-when", tmp_path)
    assert written.left_out == {"nobody marked a step": 1}
    assert load(path / "Hand-Crafted/46.json")["mistake_step"] == "2"
    outcome = logs_in(path)
    assert outcome.errors == outcome.warnings == []
    read = {log.id: log for log in outcome.logs}
    assert read.keys() == {log.id for log in LOGS if log.gold}
    for log in LOGS[len(PLAIN) :]:
        assert (read[log.id].task, read[log.id].steps) == (log.task, log.steps)
    first = read["Hand-Crafted/46"]
    blamed = Reference(step=2, agent="Surfer", category="Tool", reason="Wrong page")
    assert (first.references, first.split, first.task_id) == ((blamed,), "Hand-Crafted", "t")
    assert (first.steps[:2], first.agents) == (PLAIN[0].steps[:2], PLAIN[0].agents)


def decisive(step):
    return Mark(step=step, decisive=True)


@pytest.mark.parametrize(
    ("marks", "step"),
    [
        ({"A1": [1, 3], "A2": [3]}, "3"),
        ({"A1": [decisive(1), 3], "A2": [3]}, "1"),
        ({"A1": [decisive(1), 3], "A2": [decisive(3)]}, "3"),
        ({"A1": [decisive(0), decisive(2)], "A2": [0, decisive(2)], "A3": [0]}, "2"),
    ],
)
def test_the_blamed_step_is_the_most_decisive_and_then_the_first_in_rank(marks, step, tmp_path):
    path, _ = write("who-and-when", tmp_path, [gold_log("a", marks)])
    assert load(path / "logs/a.json")["mistake_step"] == step
