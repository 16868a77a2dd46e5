"""Failures, budgets, cancelling and resuming."""

import pytest

from annotate.jobs import running
from annotate.jobs.models import Job
from annotate.launching import working
from annotate.launching.models import Reply, Try
from annotate.projects.services import delete_project
from annotate.runs import samples, services
from tests.launching import calls, control, launch, offer
from tests.scripted_model import HangUp, Say, Status, blaming
from tests.study import a_log, run_jobs

NO = {"reason": "Fine.", "decisive": False, "ideal_action": "", "confidence": 0.5}


@pytest.fixture
def logs(study):
    study.add_logs("one", "two")


def finish(study, run):
    run_jobs()
    return calls(study, run)


@pytest.mark.parametrize(
    ("reply", "kind"),
    [
        (Say("I will not.", stop="refusal"), "refused"),
        (Say('{"failures": [', stop="length"), "cut"),
        (Say('{"failures": ['), "invalid"),
        (Say({"other": 1}), "invalid"),
        (Say("Step 2, I think."), "prose"),
        (Say(None), "empty"),
        (Status(400, "prompt is too long"), "too_long"),
    ],
)
def test_an_unusable_reply_is_recorded_as_that_and_retried_alone(study, logs, either, reply, kind):
    either.queue(reply)
    run = launch(study, samples=2)
    found = finish(study, run)
    assert (found["state"], found["done"], found["failed"]) == ("ready", 4, {kind: 1})
    failed = study.researcher.call("GET", f"runs/{run.pk}/calls/failed/").json()["results"]
    assert failed == [{"log": "one", "failed": {kind: 1}}]
    assert control(study, run, "retry").json()["done"] == 3
    found = finish(study, run)
    assert (found["state"], found["done"], found["failed"]) == ("ready", 4, {})
    assert len(either.requests) == found["spent"]["calls"] == 5
    assert control(study, run, "retry").json()["code"] == "nothing_failed"


def test_a_retry_asks_only_the_failed_call_of_the_chosen_log_and_all_is_counted(
    study, logs, either
):
    passed, cut = Say(NO, input_tokens=80), Say("{", stop="length", input_tokens=180)
    either.queue(passed, passed, cut, cut, Say(NO | {"decisive": True}, input_tokens=80))
    run = launch(study, method="step-by-step")
    assert finish(study, run)["spent"]["tokens"] == 600
    control(study, run, "retry", log="one")
    found = finish(study, run)
    assert [request.fenced("question")["step"] for request in either.requests] == [0, 1, 2, 0, 2]
    assert (found["failed"], found["spent"]["tokens"]) == ({"cut": 1}, 700)
    assert found["spent"]["superseded_calls"] == 1
    assert next(samples.each(run)).usage.tokens == 300


def test_a_retry_leaves_the_rest_of_a_stopped_run_unmade(study, logs, server):
    server.queue(Say("Prose."))
    run = launch(study, budget_calls=1)
    run_jobs()
    control(study, run, "retry", budget_calls=None)
    found = finish(study, run)
    assert (found["state"], found["done"], found["failed"]) == ("stopped", 1, {})
    control(study, run, "resume")
    assert (finish(study, run)["state"], len(server.requests)) == ("ready", 7)


@pytest.mark.parametrize(
    ("answer", "requests", "words"),
    [
        (Status(401, "Bad key sk-SECRET-KEY"), 1, "refused access (HTTP 401). Check "),
        (Status(429, kind="insufficient_quota"), 1, "no credit left"),
        (Status(400, "Your credit balance is too low"), 1, "no credit left"),
        (Status(404), 1, "was not found"),
        (Status(429), 3, "rate limit was reached (HTTP 429). That may pass"),
        (Status(400, "No temperature"), 1, "the request's temperature"),
        (Status(529), 15, "failing or busy (HTTP 529). That may pass"),
        (HangUp(), 15, "could not be reached. That may pass"),
    ],
)
def test_a_server_that_will_not_serve_stops_the_run_resumably(
    study, logs, either, answer, requests, words
):
    either.queue(blaming(2))
    either.default = answer
    run = launch(study)
    found = finish(study, run)
    assert (found["state"], found["stopped_by"], found["done"]) == ("stopped", "error", 1)
    assert words in found["trouble"] and "SECRET" not in found["trouble"]
    assert len(either.requests) == 1 + requests
    either.default = blaming(2)
    control(study, run, "resume")
    found = finish(study, run)
    assert (found["state"], found["stopped_by"], found["trouble"]) == ("ready", None, "")
    assert len(either.requests) == 6 + requests


def test_a_passing_fault_is_retried_and_goes_unnoticed(study, logs, either):
    either.queue(Status(503), Status(429))
    found = finish(study, launch(study))
    assert (found["state"], found["failed"], found["spent"]["calls"]) == ("ready", {}, 6)


def test_a_run_stops_at_its_budget_and_resumes_halfway_through_a_sample(study, logs, either):
    either.default = Say(NO, input_tokens=400, output_tokens=1600)
    run = launch(study, method="step-by-step", budget_tokens=6100)
    found = finish(study, run)
    assert (found["stopped_by"], found["spent"]["tokens"], found["done"]) == ("budget", 6000, 0)
    for too_low in ({}, {"budget_tokens": 6000}):
        assert list(control(study, run, "resume", **too_low).json()["fields"]) == ["budget_tokens"]
    control(study, run, "resume", budget_tokens=50_000)
    found = finish(study, run)
    assert (found["state"], found["spent"]["tokens"], len(either.requests)) == ("ready", 36_000, 18)


def test_a_server_that_counts_no_tokens_still_meets_the_budget(study, logs, server):
    server.default = Say({"failures": []}, input_tokens=0, output_tokens=0)
    found = finish(study, launch(study, samples=50, budget_tokens=5000))
    assert found["stopped_by"] == "budget"
    assert 2500 < found["spent"]["guessed_tokens"] == found["spent"]["tokens"] < 5100


def test_cancelling_and_resuming_are_in_the_audit_trail(study, logs, server):
    run = launch(study)
    assert control(study, run, "resume").json()["code"] == "not_stopped"
    assert control(study, run, "retry").json()["code"] == "working"
    study.admin.call("POST", f"runs/{run.pk}/calls/cancel/")
    assert (finish(study, run)["trouble"], server.requests) == ("admin cancelled it.", [])
    control(study, run, "resume", budget_tokens=90_000, budget_calls=7)
    assert list(study.project.events.values_list("actor", "text")[:2]) == [
        ("researcher", "Resumed the run Made, with a budget of 90,000 tokens and 7 calls."),
        ("admin", "Cancelled the run Made."),
    ]
    assert finish(study, run)["state"] == control(study, run, "cancel").json()["state"] == "ready"


def test_changed_prompts_or_a_withdrawn_model_let_no_run_go_on(study, logs, server, settings):
    run = launch(study)
    offer(settings, server, "openai:other")
    assert "no longer offers openai:scripted" in finish(study, run)["trouble"]
    assert control(study, run, "resume").json()["code"] == "no_model"
    offer(settings, server)
    control(study, run, "resume")
    study.project.runs.update(prompt_version="older")
    assert "have changed" in finish(study, run)["trouble"]
    assert control(study, run, "resume").json()["code"] == "prompts_changed"
    assert server.requests == []


def test_a_lasting_fault_of_ours_stops_the_run_after_few_jobs(study, server, monkeypatch):
    study.add_logs(*(f"log{n}" for n in range(20)))
    run = launch(study)
    with monkeypatch.context() as patch:
        patch.setattr(working, "run_sample", lambda *_, **__: 1 / 0)
        found = finish(study, run)
    assert (found["state"], found["stopped_by"]) == ("stopped", "error")
    assert "One of the run’s jobs failed" in found["trouble"]
    assert Job.objects.filter(kind="launching.shift").count() <= 2
    control(study, run, "resume")
    assert finish(study, run)["done"] == 60


def test_a_job_whose_workers_keep_dying_stops_the_run(study, logs, server):
    run = launch(study)
    lapsed = {"state": "running", "attempts": running.MAX_ATTEMPTS, "leased_until": run.created_at}
    Job.objects.filter(kind="launching.shift").update(**lapsed)
    running.reclaim_lapsed()
    assert "Its worker stopped before it finished" in calls(study, run)["trouble"]


def test_an_archived_project_spends_nothing(study, logs, server):
    run = launch(study)
    study.set(state="archived")
    assert (finish(study, run)["trouble"], server.requests) == ("The project was archived.", [])
    assert control(study, run, "resume").json()["code"] == "archived"


def test_a_deleted_project_or_run_spends_nothing_and_leaves_nothing(study, logs, server):
    launch(study, budget_calls=1)
    run_jobs()
    cancelled = launch(study, name="Cancelled")
    control(study, cancelled, "cancel")
    services.delete(cancelled, None)
    launch(study, name="Working")
    delete_project(study.project, "Study", by=None)
    run_jobs()
    assert (len(server.requests), Reply.objects.count(), Try.objects.count()) == (1, 0, 0)
    assert not Job.objects.filter(kind="launching.shift").exists()


def test_a_failed_reply_stays_text_and_is_withheld_from_whoever_could_label(study, server):
    study.add_logs(a_log("a/b"))
    server.queue(Say("<b>Step 2</b>"))
    run = launch(study)
    run_jobs()
    blind, path = study.join("blind", "admin"), f"runs/{run.pk}/calls/failed/a/b/replies/"
    assert blind.call("GET", path).status_code == 409
    assert "Step 2" not in blind.pages.get(f"/projects/study/runs/{run.pk}/calls/").text
    assert blind.call("POST", path).json()["replies"][0]["text"] == "<b>Step 2</b>"
    assert blind.call("POST", "next/").status_code == 204
    page = blind.pages.get(f"/projects/study/runs/{run.pk}/calls/failed/{study.log('a/b').pk}/")
    assert "&lt;b&gt;Step 2" in page.text
