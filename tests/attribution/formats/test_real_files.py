import json

import pytest

from attribution.formats import (
    LogNames,
    dump_line,
    list_files,
    read_label_sheets,
    read_logs,
    read_predictions,
)
from tests.attribution.formats.samples import Outcome, read
from tests.real_data import REAL_DATA, needs_real_data

pytestmark = needs_real_data


def files(name):
    return list(list_files([REAL_DATA / name]))


@pytest.fixture(scope="module")
def benchmark():
    return Outcome(read_logs(files("who-and-when")))


def test_every_benchmark_log_is_read(benchmark):
    assert benchmark.errors == []
    assert len(set(benchmark.ids)) == 184
    assert sum(len(log.steps) for log in benchmark.logs) == 4092
    assert sum("not the speaker" in warning for warning in benchmark.warnings) == 6


def test_every_benchmark_log_survives_conversion(benchmark):
    assert read(b"".join(map(dump_line, benchmark.logs))).logs == benchmark.logs


def test_the_sheet_of_two_teams_is_read(benchmark):
    step_counts = {log.id: len(log.steps) for log in benchmark.logs}
    [sheet] = Outcome(read_label_sheets(files("two-teams.csv"), step_counts)).values
    assert len(sheet.entries) == 2 * 44


def test_the_real_runs_lead_to_their_known_accuracies(benchmark):
    def bare(agent):
        return agent.partition("(")[0].strip().casefold()

    expected = json.loads((REAL_DATA / "expected" / "scores.json").read_text())
    for run, scores in expected.items():
        logs = {log.id: log for log in benchmark.logs if log.split.lower() in run}
        names = LogNames(logs)
        steps = agents = 0
        for prediction in Outcome(read_predictions(*files(f"predictions/{run}"))).values:
            log = logs[names.resolve(prediction.log)]
            for top in prediction.steps:
                steps += top.step == log.references[0].step
                blamed = top.agent or log.steps[top.step].agent
                agents += bare(blamed) == bare(log.references[0].agent)
        assert scores["against_who_and_when"] == pytest.approx(
            {
                "logs": len(logs),
                "step_accuracy": steps / len(logs),
                "agent_accuracy": agents / len(logs),
            }
        ), run
