import json

import pytest

from annotate.runs.bringing import bring
from attribution.formats import Problem, list_files
from tests.leaderboards import counted, page
from tests.real_data import REAL_DATA, needs_real_data
from tests.releasing import freeze
from tests.study import run_jobs

pytestmark = needs_real_data


def files(path):
    return [file for file in list_files([REAL_DATA / path]) if not isinstance(file, Problem)]


def test_the_six_real_runs_have_their_expected_scores(study):
    expected = json.loads((REAL_DATA / "expected" / "scores.json").read_text())
    study.load("logs", *files("who-and-when"))
    study.load("labels", *files("two-teams.csv"))
    for name in expected:
        described = {"name": name, "split": name.split(".")[1], "against": "references"}
        bring(study.project, files(f"predictions/{name}"), by=None, **described)
    run_jobs()
    freeze(study, min_annotators=2)

    def check(answers, runs, **query):
        board, text = counted(study.researcher, **query).json(), page(study.researcher, **query)
        assert (len(board["runs"]), len(board["absent"])) == (runs, 6 - runs)
        for run in board["runs"]:
            wanted = dict(expected[run["name"]][answers])
            assert run["logs"] == wanted.pop("logs")
            for metric, value in wanted.items():
                assert run["metrics"][metric]["value"] == pytest.approx(value, abs=1e-12)
                assert format(value, ".3f" if "ndcg" in metric else ".1%") in text
        return board

    assert check("against_who_and_when", 4)["split"] == "Hand-Crafted"
    check("against_who_and_when", 2, split="algorithm-generated")
    live, frozen = (check("against_two_teams", 4, against=key) for key in ("live:2", "release:v1"))
    assert (live["human"]["logs"], live["human"]["annotations"]) == (44, 88)
    assert (live["human"], live["runs"]) == (frozen["human"], frozen["runs"])
    assert live["left_out"] == {"fewer than 2 annotations": 14}
    assert frozen["left_out"] == {"not in v1": 14}
