"""Each method, from the page to the leaderboard."""

from attribution.methods import METHODS
from tests.annotate.launching.test_making import filled, submit
from tests.launching import any_reply, calls
from tests.leaderboards import counted
from tests.study import a_log, run_jobs


def test_every_method_runs_from_the_page_and_lands_on_the_leaderboard(study, server, fits):
    server.default = any_reply
    logs = [a_log(f"log{n}", steps=4, references=[{"step": 2}]) for n in range(10)]
    logs[0] |= {"split": "first"}
    logs[0]["steps"][2] |= {"kind": "tool_result", "content": "Error: 404 Not Found"}
    study.add_logs(*logs)
    for name, method in METHODS.items():
        sent = {"name": name, "method": name, "against": "references", "split": "first"}
        agreed = filled(submit(study, **sent)) if method.takes_model else {}
        assert submit(study, **sent | agreed, start="").status_code == 302, name
    run_jobs()
    for run in study.project.runs.all():
        found = calls(study, run)
        assert (found["state"], found["failed"]) == ("ready", {}), run.name
        assert found["spent"]["calls"] <= found["estimate"]["most_calls"], run.name
    board = counted(study.researcher).json()["runs"]
    assert {row["method"]: row["predicted"] for row in board} == dict.fromkeys(METHODS, 1)
