import json
from collections import defaultdict

import pytest

from attribution.agreement import LogVotes, measure_votes
from attribution.consensus import rank_steps
from attribution.formats import Problem, list_files, read_gold, read_label_sheets, read_predictions
from attribution.labels import GoldLog
from attribution.scoring import score
from tests.attribution.scoring.cases import said, values
from tests.real_data import REAL_DATA, needs_real_data

pytestmark = needs_real_data


def expected(name):
    return json.loads((REAL_DATA / "expected" / name).read_text())


def accepted(items):
    items = list(items)
    assert not [item for item in items if isinstance(item, Problem) and item.severity == "error"]
    return [item for item in items if not isinstance(item, Problem)]


def files(path):
    return accepted(list_files([REAL_DATA / path]))


def run_in(name):
    [file] = files(f"predictions/{name}")
    return {name: accepted(read_predictions(file))}


@pytest.fixture(scope="module")
def logs():
    return accepted(read_gold(files("who-and-when")))


@pytest.fixture(scope="module")
def two_teams(logs):
    """Each labelled log with its annotations."""
    step_counts = {log.id: len(log.steps) for log in logs}
    [sheet] = accepted(read_label_sheets(files("two-teams.csv"), step_counts))
    annotations = defaultdict(list)
    for entry in sheet.entries:
        annotations[entry.log].append(entry.annotation)
    return [(log, annotations[log.id]) for log in logs if log.id in annotations]


def test_two_teams_agree_as_expected(two_teams):
    found = measure_votes(
        LogVotes(len(log.steps), {a.annotator: frozenset(m.step for m in a.marks) for a in read})
        for log, read in two_teams
    ).model_dump(mode="json")
    wanted = expected("two-teams-agreement.json")
    [pair], [wanted_pair] = found["pairs"], wanted.pop("pairs")
    for ours, theirs in ((found, wanted), (pair, wanted_pair)):
        for name, value in theirs.items():
            if isinstance(value, float):
                assert ours[name]["value"] == pytest.approx(value, abs=1e-12)
                assert ours[name]["low"] < value < ours[name]["high"]
            else:
                assert ours[name] == value


def test_six_runs_score_as_expected_against_the_references(logs):
    runs = expected("scores.json")
    assert len(runs) == 6
    for name, answers in runs.items():
        [run] = score(logs, run_in(name), split=name.split(".")[1]).runs
        found, wanted = {"logs": run.logs, **values(run)}, answers["against_who_and_when"]
        assert {metric: found[metric] for metric in wanted} == pytest.approx(wanted, abs=1e-12)


def test_four_runs_score_as_expected_against_the_two_teams(two_teams):
    gold = [
        GoldLog(
            **dict(log),
            annotators=[annotation.annotator for annotation in annotations],
            gold=rank_steps([step.agent for step in log.steps], annotations),
        )
        for log, annotations in two_teams
    ]
    runs = {name: each for name, each in expected("scores.json").items() if "hand-crafted" in name}
    assert len(runs) == 4
    for name, answers in runs.items():
        [run] = score(gold, run_in(name)).runs
        found, wanted = {"logs": run.logs, **values(run)}, answers["against_two_teams"]
        assert {metric: found[metric] for metric in wanted} == pytest.approx(wanted, abs=1e-12)
        assert run.coverage.unknown_logs
        assert run.mismatch is None

    other_split = run_in("qwen-72b-all-at-once.algorithm-generated.txt")
    assert "repeat across splits" in score(gold, other_split).runs[0].mismatch


def test_always_step_one_scores_27_percent_and_is_the_commonest_position(logs):
    always = [said(log.id, 1) for log in logs if log.split == "Algorithm-Generated"]
    report = score(logs, {"always step 1": always}, split="Algorithm-Generated")
    for row in (report.runs[0], report.baselines[-1]):
        assert f"{values(row)['step_accuracy']:.1%}" == "27.0%"
