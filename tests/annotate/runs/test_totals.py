"""What holds for every page that gives a run's totals."""

import pytest

from annotate.runs import reports
from tests.runs import a_sample, add_run
from tests.study import run_jobs

PLACES = {
    "leaderboard/?against=live:2": lambda reply: reply["runs"],
    "runs/{}/people/": lambda reply: reply["findings"],
    "runs/{}/labels/": lambda reply: reply["score"],
}


def counted(person, path):
    person.call("GET", path)
    run_jobs()
    return person.call("GET", path).json()


def a_run_on(study, logs):
    names = [f"log{number}" for number in range(8)]
    study.add_logs(*names)
    study.add_labels("".join(f"{name},{who},2,,r\n" for name in names for who in "xy"))
    return add_run(study, *(a_sample(name, 2) for name in names[:logs]), against="live:2")


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize(("logs", "shown"), [(4, False), (5, True)])
def test_a_score_on_few_logs_is_withheld_from_whoever_could_label_them(study, place, logs, shown):
    path, numbers = place.format(a_run_on(study, logs).pk), PLACES[place]
    assert numbers(counted(study.researcher, path))
    assert bool(numbers(counted(study.join("blind", "admin"), path))) == shown


def test_a_report_made_by_other_code_is_not_shown_and_is_made_again(study, monkeypatch):
    path = f"runs/{a_run_on(study, 8).pk}/people/"
    before = counted(study.researcher, path)
    monkeypatch.setattr(reports, "_edition", lambda: "an upgraded one!")
    assert "findings" not in study.researcher.call("GET", path).json()
    assert counted(study.researcher, path)["as_of"] > before["as_of"]
