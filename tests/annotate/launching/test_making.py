"""From a wish to a finished run."""

import re

import pytest

from annotate.jobs.models import Job
from annotate.launching import forecasts
from annotate.runs import samples
from attribution.methods import METHODS
from tests.launching import any_reply, calls, launch, offer, post
from tests.releasing import freeze
from tests.scripted_model import Say
from tests.study import a_log, run_jobs

WISH = {"method": "sampling", "models": ["openai:scripted"]}
FORM = {**WISH, "name": "Mine", "logs": "all", "against": "live", "view": "full"}


def estimate(study, **asked):
    return post(study, "new-run/estimate/", **WISH | asked).json()


def submit(study, **fields):
    return study.researcher.pages.post("/projects/study/new-run/", FORM | fields)


def filled(page):
    form = page.context
    suggested = form["budget"]["budget_tokens"].value()
    return {"shown": form["shown"], "suggested": suggested, "budget_tokens": suggested}


@pytest.mark.parametrize("method", ["sampling", "all-at-once", "step-by-step", "binary-search"])
def test_each_method_makes_a_run_that_records_how(study, either, method):
    study.add_logs("one", "two")
    run = launch(study, method=method, samples=2, view="outputs")
    run_jobs()
    run.refresh_from_db()
    made = [(each.log, each.sample, each.steps[0].step) for each in samples.each(run)]
    assert made == [("one", 0, 2), ("one", 1, 2), ("two", 0, 2), ("two", 1, 2)]
    assert (run.state, run.source, run.method) == ("ready", "made", method)
    assert (run.prompt_version, run.saw_expected_answer) == (METHODS[method].prompt_version, False)
    assert (run.settings["view"], run.settings["temperature"]) == ("outputs", None)
    assert calls(study, run)["spent"]["calls"] == len(either.requests)
    assert not any("temperature" in request.body for request in either.requests)
    assert not Job.objects.filter(kind="launching.shift").exists()


def test_several_models_take_turns_and_get_the_settings(study, server, settings):
    study.set(categories=[("Ours", "")])
    study.add_logs("one")
    offer(settings, server, "openai:a", "anthropic:b")
    run = launch(study, samples=2, temperature=0.5)
    run_jobs()
    assert run.model == "openai:a, anthropic:b"
    assert [each.origin.model for each in samples.each(run)] == ["openai:a", "anthropic:b"] * 2
    assert {each.steps[0].category for each in samples.each(run)} == {"Ours"}
    assert [request.body["temperature"] for request in server.requests] == [0.5] * 4


def test_the_samples_of_a_log_are_asked_for_apart(study, server):
    study.add_logs("one")
    server.queue(Say({"failures": []}), Say("Prose."))
    run = launch(study)
    run_jobs()
    made = [(len(each.steps), each.failure) for each in samples.each(run)]
    assert made == [(0, None), (0, "prose"), (1, None)]


@pytest.mark.parametrize(
    ("asked", "names"),
    [
        ({}, {"labelled", "referenced", "plain"}),
        ({"split": "B"}, {"plain"}),
        ({"logs": "answered", "against": "references"}, {"referenced"}),
        ({"logs": "answered", "against": "live:1"}, {"labelled"}),
    ],
)
def test_a_run_covers_the_chosen_logs(study, server, asked, names):
    referenced = a_log("referenced", references=[{"step": 1}])
    study.add_logs("labelled", referenced, a_log("plain", split="b"), "retired")
    study.add_labels("labelled,x,1,,\n")
    study.project.logs.filter(name="retired").update(retired=True)
    run = launch(study, samples=1, **asked)
    run_jobs()
    assert {each.log for each in samples.each(run)} == names


@pytest.mark.parametrize("show", [False, True])
@pytest.mark.parametrize("method", [name for name in METHODS if METHODS[name].needs_model])
def test_no_prompt_holds_a_label(study, either, method, show):
    reference = {"step": 1, "reason": "SECRET-REFERENCE", "ideal_action": "SECRET-REFERENCE"}
    fields = {"expected_answer": "EXPECTED", "metadata": {"mistake": "SECRET-METADATA"}}
    study.set(annotators_per_log=2)
    study.add_logs(a_log("one", references=[reference], **fields))
    for person in (study.ann, study.bob):
        person.label(4, reason="SECRET-MARK", ideal_action="SECRET-ACTION", quote="SECRET-QUOTE")
    run_jobs()
    assert "SECRET-MARK" in study.researcher.gold()[0]["gold"][0]["reason"]
    either.default = any_reply
    run = launch(study, method=method, logs="answered", show_expected_answer=show)
    run_jobs()
    sent = [str(request.body) for request in either.requests]
    assert sent and all("The task of one" in body for body in sent)
    assert not any("SECRET" in body for body in sent)
    assert any("EXPECTED" in body for body in sent) == show == run.saw_expected_answer


@pytest.mark.parametrize(
    ("asked", "field"),
    [
        ({"method": "guessing"}, "method"),
        ({"models": ["openai:other"]}, "models"),
        ({"models": []}, "models"),
        ({"base_url": "http://127.0.0.1:1"}, "base_url"),
        ({"samples": 0}, "samples"),
        ({"temperature": 3}, "temperature"),
        ({"temperature": "nan"}, "temperature"),
        ({"split": "nowhere"}, "split"),
        ({"against": "release:1"}, "against"),
        ({"logs": "answered"}, "logs"),
        ({"budget_tokens": 0}, "budget_tokens"),
        ({"budget_tokens": None}, "budget_tokens"),
        ({"name": "x" * 101}, "name"),
    ],
)
def test_a_bad_order_is_refused_by_field_and_leaves_nothing(study, server, asked, field):
    study.add_logs("one")
    order = {**WISH, "name": "Mine", "budget_tokens": 1000} | asked
    reply = post(study, "new-run/", **order)
    run_jobs()
    assert (reply.status_code, list(reply.json()["fields"])) == (400, [field])
    assert (study.project.runs.count(), server.requests) == (0, [])


def test_an_estimate_costs_nothing_and_foretells_the_prompts(study, server):
    study.add_logs("one", a_log("two", steps=30))
    found = estimate(study)
    assert (found["logs"], found["logs_read"], found["samples"], found["calls"]) == (2, 2, 6, 6)
    assert (study.project.runs.count(), server.requests) == (0, [])
    run = launch(study, budget_tokens=found["suggested_budget_tokens"])
    run_jobs()
    assert (calls(study, run)["state"], calls(study, run)["estimate"]) == ("ready", found)
    characters = sum(len(request.prompt) for request in server.requests)
    assert characters / 5 < found["input_tokens"] < characters


def test_a_large_project_is_estimated_from_a_seeded_few(study, server, monkeypatch):
    study.add_logs(*(a_log(f"log{n}", steps=n + 1) for n in range(90)))
    scaled = estimate(study)
    assert (scaled["logs_read"], scaled["calls"], scaled) == (30, 270, estimate(study))
    assert "scaled up from 30 of the 90 logs" in submit(study).text
    monkeypatch.setattr(forecasts, "LOGS_READ", 90)
    assert scaled["input_tokens"] == pytest.approx(estimate(study)["input_tokens"], rel=0.02)


def test_the_estimate_warns_and_minds_the_rate_limit(study, server, settings):
    study.add_logs("one", a_log("two", references=[{"step": 1}]))
    study.add_labels("two,x,1,,\n")
    offer(settings, server, rpm=2)
    assert (estimate(study)["warnings"], estimate(study)["least_seconds"]) == ([], 180)
    assert "temperature 0" in estimate(study, temperature=0)["warnings"][0]
    freeze(study, min_annotators=1)
    study.project.logs.filter(name="two").update(retired=True)
    assert "leaves out 1 log" in estimate(study, against="release:v1")["warnings"][0]


def test_the_page_starts_only_a_run_whose_estimate_it_has_shown(study, server):
    study.add_logs("one")
    assert submit(study, start="", budget_tokens=9000).status_code == 200
    first = filled(submit(study))
    changed = submit(study, start="", samples=50, **first)
    assert "Nothing has started" in changed.text
    assert filled(changed)["budget_tokens"] != first["budget_tokens"]
    assert not study.project.runs.exists()
    started = submit(study, start="", samples=50, **filled(changed) | {"budget_tokens": "12,345"})
    assert re.fullmatch(r"/projects/study/runs/\d+/calls/", started.url)
    assert study.project.runs.get().launch.budget_tokens == 12_345
    assert study.project.events.first().text == (
        "Started the run Mine on openai:scripted, with a budget of 12,345 tokens."
    )


def test_a_second_click_starts_no_second_run_and_keeps_what_was_typed(study, server):
    study.add_logs("one")
    sent = filled(submit(study)) | {"start": "", "budget_tokens": "777"}
    assert submit(study, **sent).status_code == 302
    again = submit(study, **sent).text
    assert all(words in again for words in ("already has a run", 'value="Mine"', 'value="777"'))
    assert study.project.runs.count() == 1
