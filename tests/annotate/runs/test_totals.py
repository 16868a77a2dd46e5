"""What holds for every page that gives a run's totals."""

import pytest

from annotate.runs import reports
from tests.runs import a_sample, add_run

PLACES = {
    "leaderboard/?against=live:2": lambda reply: reply["runs"],
    "runs/{}/people/": lambda reply: reply["findings"],
    "runs/{}/labels/": lambda reply: reply["score"],
}


def a_run_on(study, logs):
    names = [f"log{number}" for number in range(8)]
    study.add_logs(*names)
    study.add_labels("".join(f"{name},{who},2,,r\n" for name in names for who in "xy"))
    return add_run(study, *(a_sample(name, 2) for name in names[:logs]), against="live:2")


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize(("logs", "shown"), [(4, False), (5, True)])
def test_a_score_on_few_logs_is_withheld_from_whoever_could_label_them(study, place, logs, shown):
    path, numbers = place.format(a_run_on(study, logs).pk), PLACES[place]
    assert numbers(study.researcher.counted(path).json())
    assert bool(numbers(study.join("blind", "admin").counted(path).json())) == shown


def test_a_report_made_by_other_code_is_not_shown_and_is_made_again(study, monkeypatch):
    path = f"runs/{a_run_on(study, 8).pk}/people/"
    before = study.researcher.counted(path).json()
    monkeypatch.setattr(reports, "_edition", lambda: "an upgraded one!")
    assert "findings" not in study.researcher.call("GET", path).json()
    assert study.researcher.counted(path).json()["as_of"] > before["as_of"]
