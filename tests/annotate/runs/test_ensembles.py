import pytest

from annotate.runs import samples, services
from annotate.runs.models import Run, RunState
from tests.runs import a_sample, add_run
from tests.study import a_log, run_jobs


@pytest.fixture
def parts(study):
    study.add_logs(a_log("a/1", split="a"), a_log("b/1", split="b"))
    tries = [a_sample("a/1", 1), a_sample("a/1", 2, sample=1), a_sample("b/1", 5)]
    return [
        add_run(study, *tries, name="Wide", model="x", saw_expected_answer=False),
        add_run(study, a_sample("a/1", 3), name="A", split="a", saw_expected_answer=True),
        add_run(study, a_sample("b/1", 4), name="B", split="b", model="y", invented=True),
    ]


def ask(study, *runs, name="Pooled"):
    return study.researcher.call("POST", "ensembles/", name=name, runs=[run.pk for run in runs])


def pool(study, *runs):
    run_id = ask(study, *runs).json()["id"]
    run_jobs()
    return Run.objects.get(pk=run_id)


def test_an_ensemble_has_every_sample_of_the_split_that_its_runs_share(study, parts):
    run = pool(study, *parts[:2])
    assert [(s.log, s.sample, s.steps[0].step, s.origin.model) for s in samples.each(run)] == [
        ("a/1", 0, 1, "x"),
        ("a/1", 1, 2, "x"),
        ("a/1", 2, 3, ""),
    ]
    assert (run.state, run.split, run.saw_expected_answer) == ("ready", "a", True)
    assert (run.model, run.method) == ("x, not recorded", "")


def test_runs_of_different_splits_make_one_of_the_project_and_pass_their_marks_on(study, parts):
    run = pool(study, *parts[1:])
    assert (run.split, run.samples.count(), run.invented) == ("", 2, True)


def test_the_samples_of_a_retired_log_are_pooled_too(study, parts):
    study.project.logs.filter(name="b/1").update(retired=True)
    assert pool(study, *parts[1:]).samples.count() == 2


def test_no_sample_counts_twice(study, parts):
    assert ask(study, parts[0], parts[0]).status_code == 400
    both = pool(study, *parts[:2])
    assert "count twice" in ask(study, both, parts[0], name="Again").json()["detail"]


def test_an_unfinished_run_is_refused_and_one_that_changes_meanwhile_fails_it(study, parts):
    run_id = ask(study, *parts[:2]).json()["id"]
    services.set_state(parts[0], RunState.WORKING)
    assert ask(study, *parts[:2], name="Other").status_code == 400
    run_jobs()
    assert study.researcher.call("GET", f"runs/{run_id}/").json()["state"] == "failed"
    assert not Run.objects.get(pk=run_id).samples.exists()
