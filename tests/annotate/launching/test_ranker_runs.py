"""Training on the platform, and what a leaderboard may show of it."""

import io
import zipfile

import pytest

from annotate.jobs.models import Job
from annotate.launching import computing, services
from annotate.launching.models import Training
from annotate.oversight import erasing
from annotate.runs import samples
from attribution.methods import METHODS
from attribution.methods.ranker import training
from attribution.methods.ranker.crossfit import CrossFit
from attribution.methods.ranker.scorer import Scorer
from attribution.methods.ranker.stored import Weights
from tests.launching import calls, control, launch, post
from tests.leaderboards import counted, page
from tests.releasing import freeze
from tests.runs import a_sample, add_run
from tests.study import a_log, run_jobs

TASKS = 10
pytestmark = pytest.mark.usefixtures("fits")


def add_tasks(study, tasks=TASKS):
    """Two logs a task, and a length a task, by which a test can tell whose table it holds."""
    logs = [
        a_log(f"t{n}{twin}", steps=4 + n, task=f"Task {n}", references=[{"step": 1}])
        for n in range(tasks)
        for twin in "ab"
    ]
    study.add_logs(*logs)
    return [log["id"] for log in logs]


def trained(study, **asked):
    run = launch(study, method="ranker", budget_tokens=None, **asked)
    run_jobs()
    run.refresh_from_db()
    return run


@pytest.mark.parametrize("against", ["references", "live:1", "release:v1"])
def test_no_log_on_the_board_was_scored_by_a_model_that_saw_its_task(study, monkeypatch, against):
    names = add_tasks(study)
    study.add_logs(a_log("unlabelled twin", steps=4, task="task  0"))
    study.add_labels("".join(f"{name},x,2,,r\n" for name in names))
    freeze(study, min_annotators=1)
    saw, judged, scorer, contributions = {}, [], CrossFit.scorer, Scorer.contributions

    def noting_what_it_saw(crossfit, *unseen):
        made = scorer(crossfit, *unseen)
        read = (
            each for fold, own in enumerate(crossfit._folds) if fold not in unseen for each in own
        )
        saw[made.linear] = {len(each.table) for each in read}
        return made

    def noting_what_it_judges(self, table):
        judged.append((len(table), saw[self.linear]))
        return contributions(self, table)

    monkeypatch.setattr(CrossFit, "scorer", noting_what_it_saw)
    monkeypatch.setattr(Scorer, "contributions", noting_what_it_judges)
    run = trained(study, against=against)
    for_the_report = len(names)
    assert len(judged) - for_the_report == run.samples.count() == len(names) + 1
    assert all(task not in seen and len(seen) == 8 for task, seen in judged)
    [row] = counted(study.researcher, against=against).json()["runs"]
    assert (row["predicted"], row["marks"]) == (len(names), ["trained in-domain"])
    assert row["metrics"]["step_accuracy"]["value"] > 0.5


def test_an_unlabelled_log_can_join_two_tasks(study):
    add_tasks(study)
    labels = {"references": [{"step": 1}]}
    bridges = [a_log(f"bridge{n}", task=f"Task {n}", task_id=f"id{n}") for n in range(4)]
    study.add_logs(*(a_log(f"more{n}", task_id=f"id{n}", **labels) for n in range(4)), *bridges)
    run = trained(study)
    assert Weights.loads(bytes(run.training.weights)).report.tasks == TASKS
    assert all(sample.steps for sample in samples.each(run))


def test_it_is_trained_once_and_only_in_a_job(study, fits, monkeypatch):
    add_tasks(study)
    run, store = launch(study, method="ranker"), samples.store
    assert (fits, Job.objects.filter(kind="launching.compute").count()) == ([], 1)

    def cancelling(*arguments):
        store(*arguments)
        services.cancel(study.researcher.member, run)

    monkeypatch.setattr(computing, "_LOGS_AT_ONCE", 5)
    with monkeypatch.context() as patch:
        patch.setattr(samples, "store", cancelling)
        run_jobs()
    assert (calls(study, run)["state"], calls(study, run)["done"]) == ("stopped", 5)
    study.add_logs(a_log("later", references=[{"step": 3}]))
    assert control(study, run, "resume").status_code == 202
    run_jobs()
    assert (calls(study, run)["state"], calls(study, run)["done"], fits) == ("ready", 20, [1])
    assert len({sample.origin.settings["weights"] for sample in samples.each(run)}) == 1


@pytest.mark.parametrize("lack", ["at least 10 different tasks", "pip install"])
def test_a_failure_to_train_is_shown_and_never_scored(study, monkeypatch, lack):
    add_tasks(study, 6)
    if lack == "pip install":
        monkeypatch.setattr(training, "find_spec", lambda name: None)
    run = trained(study)
    assert (run.state, lack in calls(study, run)["trouble"]) == ("failed", True)
    for tab in ("", "calls/"):
        assert lack in study.researcher.pages.get(run.get_absolute_url() + tab).text
    board = counted(study.researcher).json()
    assert (board["runs"], board["absent"][0]["reason"]) == ([], "It failed.")
    assert control(study, run, "resume").status_code == 409
    assert launch(study, method="ranker").name == run.name


def test_with_no_label_at_all_it_does_not_start(study):
    study.add_logs("one")
    reply = post(study, "new-run/", method="ranker", name="Mine")
    assert (reply.status_code, list(reply.json()["fields"])) == (400, ["against"])


def test_its_weights_cost_blindness_and_then_work_elsewhere(study, tmp_path):
    add_tasks(study)
    run, admin = trained(study), study.admin
    admin.call("PATCH", f"members/{admin.member.pk}/", screened=True)
    assert admin.call("GET", f"runs/{run.pk}/weights/").json()["code"] == "confirmation_needed"
    assert not admin.member.exposures.exists()
    packed = admin.call("POST", f"runs/{run.pk}/weights/").getvalue()
    assert admin.member.exposures.count() == 2 * TASKS
    zipfile.ZipFile(io.BytesIO(packed)).extractall(tmp_path)
    ranker = METHODS["ranker"].with_weights(tmp_path / "made-weights")
    assert ranker.equipment.items() <= next(samples.each(run)).origin.settings.items()


def test_the_mark_follows_pooling_and_the_weights_go_with_their_run(study):
    names = add_tasks(study)
    first, second = trained(study), trained(study, name="Second")
    plain = add_run(study, *(a_sample(name, 0) for name in names))
    study.researcher.call("POST", "ensembles/", name="Both", runs=[first.pk, plain.pk])
    run_jobs()
    marked = {row["name"] for row in counted(study.researcher).json()["runs"] if row["marks"]}
    assert marked == {"Made", "Second", "Both"}
    assert "trained in-domain" in page(study.researcher)
    assert "zero-shot" in counted(study.researcher, "scores.md").text
    assert study.researcher.call("DELETE", f"runs/{first.pk}/").status_code == 204
    assert Training.objects.get().run == second
    erasing.erase(study.project, lambda done: None)
    assert not Training.objects.exists()
