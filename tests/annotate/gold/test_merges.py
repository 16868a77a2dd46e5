import json

import pytest
from django.core import serializers
from django.db import connection

from annotate.gold import merges
from annotate.gold.models import MergedText
from annotate.jobs.inline import own_jobs
from annotate.jobs.models import Job
from annotate.logs.imports import start_import
from tests.scripted_model import Say, ScriptedModel, Status
from tests.study import a_file, run_jobs


@pytest.fixture(params=["openai:scripted", "anthropic:scripted"])
def model(request, settings):
    with ScriptedModel() as server:
        settings.MERGE_MODEL, settings.MERGE_BASE_URL = request.param, server.url
        yield server


def two_views(study):
    study.add_logs("one")
    annotations = study.ann.label(6, 2), study.bob.label(6)
    run_jobs()
    return annotations


def top(study):
    return study.researcher.call("GET", "results/one/").json()["log"]["gold"][0]


def test_a_submission_merges_the_steps_that_several_marked(study, model, settings):
    two_views(study)
    merge = top(study)["merge"]
    assert (merge["method"], merge["model"]) == ("model", settings.MERGE_MODEL)
    assert {name for point in merge["reason"] for name in point["sources"]} == {"A04", "A05"}
    [request] = model.requests
    assert [n for n in range(9) if f"Turn {n} of one" in request.prompt] == [2, 3, 4, 5, 6]
    page = study.researcher.pages.get(f"/projects/study/logs/{study.log('one').pk}/results/")
    assert f"by {settings.MERGE_MODEL}" in page.text


def test_unchanged_marks_cost_no_second_call(study, model):
    own, _ = two_views(study)
    study.cy.label(0)
    study.ann.call("POST", f"{own}revise/")
    study.ann.mark(own, 6, category="Planning Error")
    study.ann.call("POST", f"{own}submit/")
    run_jobs()
    assert (len(model.requests), top(study)["merge"]["method"]) == (1, "model")


def test_a_merge_of_older_texts_is_never_shown(study, model):
    two_views(study)
    study.cy.label(6, reason="A third view")
    waiting = top(study)
    assert "A third view" in waiting["reason"]
    assert waiting["merge"]["note"] == "Kept verbatim: not merged yet."
    run_jobs()
    assert (len(model.requests), top(study)["merge"]["method"]) == (2, "model")


def test_a_merge_outlives_the_setting_that_made_it(study, model, settings):
    two_views(study)
    settings.MERGE_MODEL = ""
    assert top(study)["merge"]["method"] == "model"


def test_an_answer_in_prose_is_recorded_as_failed_and_not_paid_for_again(study, model):
    model.queue(Say("They both dislike it."), Say("As I said."))
    two_views(study)
    study.cy.label()
    run_jobs()
    step = top(study)
    assert (step["merge"]["method"], step["reason"]) == ("verbatim", "ann doubts 6\n\nbob doubts 6")
    assert (bool(step["merge"]["note"]), len(model.requests)) == (True, 2)


def test_a_key_reaches_no_row_page_or_log_line(study, model, monkeypatch, caplog):
    key = "sk-planted-0123456789abcdef"
    for name in ("OPENAI_API_KEY", "ANTHROPIC_API_KEY"):
        monkeypatch.setenv(name, key)
    merges._connect.cache_clear()
    model.queue(Status(401, f"Incorrect API key: {key}"))
    two_views(study)
    assert key in str(model.requests[0].headers)
    assert Job.objects.filter(kind="gold.merge", state="failed").exists()
    assert top(study)["merge"]["note"].startswith("Kept verbatim for now.")
    rows = serializers.serialize("json", [*Job.objects.all(), *MergedText.objects.all()])
    assert key not in rows + json.dumps(top(study)) + caplog.text


def test_a_model_that_was_out_of_reach_is_asked_again(study, model):
    model.queue(*[Status(503)] * 3)  # the SDKs try three times
    two_views(study)
    assert top(study)["merge"]["method"] == "model"


def test_no_call_is_made_inside_a_transaction(shared_study, model, monkeypatch):
    inside, merge = [], merges.merge

    def watched(*arguments):
        inside.append(connection.in_atomic_block)
        return merge(*arguments)

    monkeypatch.setattr(merges, "merge", watched)
    two_views(shared_study)
    assert inside == [False]


def test_a_command_calls_no_model_and_leaves_no_job_that_would(study, model):
    study.add_logs("one")
    sheet = a_file("sheet.csv", "log,annotator,step,reason\none,x,1,Early\none,y,1,Late\n")
    with own_jobs():
        start_import(study.project, "labels", [sheet])
    run_jobs()
    assert (study.log("one").submitted, model.requests) == (2, [])
