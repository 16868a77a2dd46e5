"""The operator's tuned judges. A scripted server stands in for the network."""

from pathlib import Path

import pytest
from django.core.exceptions import ImproperlyConfigured

from annotate.launching import catalogue
from annotate.logs import storage
from annotate.runs import samples
from annotate.site import offers
from attribution.llm import ModelError
from attribution.methods.agentlocate import method, trained
from attribution.methods.agentlocate.judges import JUDGES
from attribution.methods.agentlocate.local import LocalModel
from attribution.methods.weights import writing
from attribution.tasks import task_keys
from tests.annotate.launching.test_making import filled, submit
from tests.launching import calls, control, launch, post
from tests.leaderboards import counted, label
from tests.study import run_jobs

ALONE = {"method": "agentlocate", "weights": "ours", "models": [], "against": "live:2"}


def write(folder, log, adapter="first"):
    record = trained.Record(
        base_model="base",
        revision="",
        judge="all-at-once",
        view="full",
        show_expected_answer=False,
        context_tokens=8192,
        prompt_version=JUDGES["all-at-once"].prompt_version,
        trained_task_keys=task_keys(storage.load([log])[0]),
        held_out_logs=(),
        options={},
        teacher="",
        loss_before=2,
        loss_after=1,
    )
    with writing(folder, "agentlocate") as draft:
        (draft / trained.RECORD).write_text(record.model_dump_json())
        for name in trained.ADAPTER:
            (draft / name).write_text(adapter)


@pytest.fixture
def folder(study, server, settings, tmp_path, monkeypatch):
    label(study)
    write(tmp_path / "PRIVATE", study.log("log0"))
    settings.WEIGHTS = {"ours": tmp_path / "PRIVATE"}
    scripted = catalogue.connected("openai:scripted")
    monkeypatch.setattr(method, "require_extra", lambda: None)
    monkeypatch.setattr(LocalModel, "ask", lambda self, question: scripted.ask(question))
    return tmp_path / "PRIVATE"


def test_a_tuned_judge_runs_alone_from_the_page_and_is_marked(study, folder, settings):
    settings.MODELS = {}
    estimate = submit(study, **ALONE)
    assert "tuned on the tasks of 1 log" in estimate.text
    assert submit(study, **ALONE | filled(estimate), start="").status_code == 302
    run_jobs()
    run = study.project.runs.get()
    assert (calls(study, run)["spent"]["calls"], calls(study, run)["failed"]) == (
        7,
        {"trained_on": 1},
    )
    [row] = counted(study.researcher).json()["runs"]
    assert (row["marks"], row["options"]) == (["trained in-domain"], ["Tuned judge: ours"])
    assert "PRIVATE" not in study.researcher.call("GET", f"runs/{run.pk}/").text
    replies = f"{run.get_absolute_url()}calls/failed/{study.log('log0').pk}/"
    assert "tuned on this log’s task" in study.researcher.pages.get(replies).text


def test_the_ticked_models_play_its_evaluators(study, folder):
    run = launch(study, **ALONE | {"models": ["openai:scripted"], "only": ["log1"]})
    run_jobs()
    assert (len(next(samples.each(run)).ballots), calls(study, run)["spent"]["calls"]) == (4, 4)


def test_a_run_is_not_resumed_with_other_weights(study, folder, settings):
    run = launch(study, **ALONE, budget_calls=2)
    run_jobs()
    write(folder, study.log("log0"), adapter="second")
    assert control(study, run, "resume", budget_calls=99).json()["code"] == "weights_changed"
    offer, settings.WEIGHTS = settings.WEIGHTS, {}
    assert control(study, run, "resume", budget_calls=99).json()["code"] == "no_weights"
    settings.WEIGHTS = offer
    write(folder, study.log("log0"))
    assert control(study, run, "resume", budget_calls=99).status_code == 202
    run_jobs()
    assert (calls(study, run)["state"], calls(study, run)["spent"]["calls"]) == ("ready", 7)


def test_a_request_names_no_folder_and_is_told_of_none(study, folder):
    (folder / trained.ADAPTER[0]).write_text("damaged")
    for asked, said in (
        ({"weights": str(folder)}, "The operator offers: ours."),
        ({"method": "ranker"}, "Only agentlocate"),
        ({}, "was changed or cut short"),
    ):
        reply = post(study, "new-run/estimate/", **ALONE | asked)
        assert (list(reply.json()["fields"]), said in reply.text) == (["weights"], True)
        assert "PRIVATE" not in reply.text


def test_the_setting_has_names_with_folders():
    found = offers.weights('a=/srv/a\n b-2="/srv/with space=and sign"')
    assert found == {"a": Path("/srv/a"), "b-2": Path("/srv/with space=and sign")}


@pytest.mark.parametrize("setting", ["/srv/a", "a=", "a=relative", "a=/x a=/y", 'a="/x', "a/b=/x"])
def test_a_bad_setting_is_refused(setting):
    with pytest.raises(ImproperlyConfigured, match="RASHOMON_WEIGHTS"):
        offers.weights(setting)


def test_a_judge_that_fails_to_load_names_no_folder(study, folder, monkeypatch, caplog):
    def unfit(self, question):
        raise ModelError(f"The base model /srv/SECRET/base cannot be loaded: no {folder}/file")

    monkeypatch.setattr(LocalModel, "ask", unfit)
    run = launch(study, **ALONE)
    run_jobs()
    assert calls(study, run)["trouble"] == "The base model base cannot be loaded: no ours/file"
    assert str(folder) in caplog.text
