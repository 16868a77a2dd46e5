import csv
import io
import json
import tempfile

import pytest

from annotate.labeling.models import Annotation, Exposure
from annotate.prelabeling import downloads, unreached
from annotate.projects.models import Event, Role
from annotate.refusals import Conflict
from annotate.runs import services
from annotate.runs.models import RunState
from tests.releasing import fetch, freeze
from tests.runs import a_sample, add_run
from tests.study import a_file, a_log, run_jobs

GOLD = [f"gold{n}" for n in range(5)]
SAID = {"step": 4, "reason": "=MODEL-REASON", "ideal_action": "MODEL-ACTION"}


@pytest.fixture
def run(study):
    """It is right on three of five gold logs, and can label one other."""
    study.set(annotators_per_log=1)
    study.add_logs(*GOLD, "new", "failed", "outside", "silent", "untried", "retired")
    study.add_labels("".join(f"{log},someone,4,,Because\n" for log in GOLD))
    study.project.logs.filter(name="retired").update(retired=True)
    return add_run(
        study,
        *(a_sample(log, SAID if log < "gold3" else 1) for log in GOLD),
        a_sample("new", 2, SAID, 50),
        a_sample("new", 4, sample=1),
        a_sample("new", sample=2, failure="refused"),
        a_sample("failed", failure="cut"),
        a_sample("outside", 50),
        a_sample("silent"),
        a_sample("retired", 1),
        model="openai:m",
        method="sampling",
        settings={"temperature": 0.7},
        against="live",
    )


def summary(person, run):
    person.call("GET", f"runs/{run.pk}/labels/")
    run_jobs()
    return person.call("GET", f"runs/{run.pk}/labels/").json()


def download(person, run, **options):
    summary(person, run)
    reply = person.call("POST", f"runs/{run.pk}/labels/file/", **options)
    assert reply.status_code == 200, reply.content
    return reply.getvalue()


def test_a_line_holds_the_log_the_ranked_steps_the_run_and_its_score(study, run):
    [line] = map(json.loads, download(study.researcher, run).splitlines())
    assert line["kind"] == "model-labelled"
    assert (line["model_labelled_log"]["id"], len(line["model_labelled_log"]["steps"])) == (
        "new",
        9,
    )
    ranked = [(each["step"], each["rank"], each["confidence"]) for each in line["model_labels"]]
    assert (ranked, line["impossible_steps"]) == ([(4, 1, 1), (2, 2, 0.5)], [50])
    assert (line["samples"], line["failed_samples"]) == (2, 1)
    assert (line["run"]["model"], line["run"]["settings"]) == ("openai:m", {"temperature": 0.7})
    accuracy = line["score"]["metrics"]["step_accuracy"]
    assert accuracy["low"] < accuracy["value"] == 0.6 < accuracy["high"]
    assert line["score"]["best_baseline"]["step_accuracy"] == 1  # every gold step is step 4
    assert (line["score"]["against"], line["score"]["logs"]) == ("live", 5)
    assert summary(study.researcher, run)["left_out"] == {
        "people labelled them": 5,
        "no usable prediction": 4,
        "retired": 1,
    }


def test_both_formats_carry_the_marks_of_the_run(study, run):
    study.project.runs.update(invented=True, saw_expected_answer=True, state=RunState.STOPPED)
    about = json.loads(download(study.researcher, run))["run"]
    assert (about["invented"], about["saw_expected_answer"], about["stopped_early"]) == (True,) * 3
    text = download(study.researcher, run, format="csv").decode("utf-8-sig")
    first, second = csv.DictReader(io.StringIO(text))
    assert first["run_marks"] == "sample: invented; saw the expected answer; stopped early"
    assert summary(study.researcher, run)["run_marks"] == first["run_marks"].split("; ")
    assert (first["model_reason"], first["step_accuracy_value"]) == ("'=MODEL-REASON", "0.6")
    assert (second["kind"], second["predicted_step"]) == ("model-labelled", "2")


def test_a_stale_score_is_never_handed_out(study, run):
    download(study.researcher, run)
    study.add_labels("untried,someone,4,,Because\n")
    stale = study.researcher.call("POST", f"runs/{run.pk}/labels/file/")
    assert (stale.status_code, stale.json()["code"]) == (409, "counting")
    assert "60.0%" not in study.researcher.pages.get(f"{run.get_absolute_url()}labels/").text
    score = json.loads(download(study.researcher, run))["score"]
    assert (score["logs"], score["metrics"]["step_accuracy"]["value"]) == (6, 0.5)


def test_without_gold_that_it_tried_the_score_is_null_with_a_reason(study, run):
    apart = add_run(study, a_sample("new", 1), name="Apart", against="live")
    early = add_run(study, a_sample("new", 1), name="Early", against="live:2")
    for each, reason in ((apart, "was not tried on any log"), (early, "no log to score it on")):
        line = json.loads(download(study.researcher, each))
        assert line["score"] is None
        assert reason in line["why_no_score"]
    text = download(study.researcher, early, format="csv").decode("utf-8-sig")
    [row] = csv.DictReader(io.StringIO(text))
    assert (row["why_no_score"], row["agent_accuracy_high"]) == (line["why_no_score"], "")


def test_with_nothing_to_label_it_says_why(study, run):
    study.add_logs(a_log("far", split="other"))
    narrow = add_run(study, name="Narrow", split="other")
    reply = study.researcher.call("POST", f"runs/{narrow.pk}/labels/file/")
    assert reply.status_code == 409
    assert "1 (no usable prediction)" in reply.json()["detail"]
    assert "10 (outside the run’s split)" in reply.json()["detail"]


def test_downloading_costs_blindness_on_its_logs_alone_and_is_audited(study, run):
    blind = study.join("blind", Role.ADMIN)
    assert summary(blind, run)["logs"] == 1
    refused = blind.call("POST", f"runs/{run.pk}/labels/file/")
    assert (refused.json()["code"], Exposure.objects.count()) == ("confirmation_needed", 0)
    assert b"MODEL-REASON" in download(blind, run, confirmed=True)
    assert [each.log.name for each in Exposure.objects.filter(member=blind.member)] == ["new"]
    assert {each.topic for each in Event.objects.filter(actor="blind")} == {"reveals", "downloads"}


def test_a_score_that_speaks_of_one_log_is_withheld_until_that_is_given_up(study, run):
    study.set(annotators_per_log=3)
    study.add_labels("gold0,another,4,,Because\n")
    few = add_run(study, a_sample("gold0", 4), a_sample("new", 4), name="Few", against="live:2")
    blind = study.join("blind", Role.ADMIN)
    assert summary(blind, few)["score"] is None
    assert "100.0%" not in blind.pages.get(f"{few.get_absolute_url()}labels/").text
    assert json.loads(download(blind, few, confirmed=True))["score"]["logs"] == 1
    assert Exposure.objects.filter(member=blind.member).count() == 2


def test_a_run_that_changes_midway_gives_no_file(study, run, monkeypatch):
    files, real = [], tempfile.TemporaryFile
    monkeypatch.setattr(tempfile, "TemporaryFile", lambda: files.append(real()) or files[-1])
    measured = unreached.measure(run, lambda fraction: None)

    def resume(fraction):
        services.set_state(run, RunState.WORKING)

    with pytest.raises(Conflict, match="changed"):
        downloads.write(run, downloads.to_label(run).logs, measured, "jsonl", resume)
    assert files[0].closed


@pytest.mark.parametrize("format", ["jsonl", "csv"])
def test_the_labels_never_reach_the_votes_an_export_or_a_release(study, run, format):
    content = download(study.researcher, run, format=format)
    for kind in ("logs", "labels"):
        assert study.load(kind, a_file(f"labels.{format}", content)).errors
    assert (study.project.logs.count(), Annotation.objects.count()) == (11, 5)
    freeze(study)
    for gold in (study.researcher.download(), fetch(study)):
        assert [json.loads(line)["id"] for line in gold.splitlines()] == GOLD
        assert b"MODEL-" not in gold
