"""Logs that upset a server, outages, retries that end early, and changes since the start."""

import pytest

from annotate.runs import samples
from tests.launching import calls, control, launch, offer, post
from tests.releasing import freeze
from tests.scripted_model import HangUp, Say, Status, blaming
from tests.study import a_log, run_jobs


def finish(study, run):
    run_jobs()
    found = calls(study, run)
    return found["state"], found["done"], found["failed"]


def add(study, server, pattern, error):
    """In the pattern, each x is a log on which the server gives the error."""
    tasks = ["POISON" if sign == "x" else "Fine" for sign in pattern]
    study.add_logs(*(a_log(f"log{n}", task=task) for n, task in enumerate(tasks)))
    server.default = lambda request: error if "POISON" in request.prompt else blaming(2)(request)


@pytest.mark.parametrize("pattern", ["x..", ".x.", "..x"])
@pytest.mark.parametrize(
    ("error", "kind"),
    [(Status(400), "rejected"), (Status(422), "rejected"), (Status(500), "no_reply")],
)
def test_a_log_that_upsets_the_server_fails_alone(study, server, pattern, error, kind):
    add(study, server, pattern, error)
    run = launch(study)
    assert finish(study, run) == ("ready", 9, {kind: 3})
    assert {s.log for s in samples.each(run) if s.failure} == {f"log{pattern.index('x')}"}
    assert calls(study, run)["spent"]["lost_calls"] == 0
    server.default = blaming(2)
    control(study, run, "retry")
    assert finish(study, run) == ("ready", 9, {})


def test_a_log_on_which_the_server_hangs_up_fails_alone(study, either):
    add(study, either, "x.", HangUp())
    assert finish(study, launch(study, samples=1)) == ("ready", 2, {"no_reply": 1})


def test_bad_logs_in_a_row_pass_for_an_outage_only_once(study, server):
    add(study, server, "xxxx..", Status(400))
    run = launch(study)
    assert finish(study, run) == ("stopped", 0, {})
    control(study, run, "resume")
    assert finish(study, run) == ("ready", 18, {"rejected": 12})
    control(study, run, "retry")
    assert finish(study, run) == ("ready", 18, {"rejected": 12})


@pytest.mark.parametrize(("error", "requests"), [(Status(400), 3), (Status(503), 9)])
def test_an_outage_stops_the_run_and_fails_no_sample(study, server, error, requests):
    add(study, server, "......", None)
    server.queue(*[blaming(2)] * 3)
    server.default = error
    run = launch(study)
    assert (finish(study, run), len(server.requests)) == (("stopped", 3, {}), 3 + requests)
    assert f"HTTP {error.code}" in calls(study, run)["trouble"]
    server.default = blaming(2)
    control(study, run, "resume")
    assert finish(study, run) == ("ready", 18, {})


def test_one_model_s_answers_do_not_hide_another_s_outage(study, server, settings):
    add(study, server, "....", None)
    offer(settings, server, "openai:up", "openai:down")
    server.default = lambda r: Status(500) if r.body["model"] == "down" else blaming(2)(r)
    assert finish(study, launch(study, samples=1)) == ("stopped", 3, {})


@pytest.mark.parametrize(("against", "made"), [("live:1", 3), ("release:v1", 6)])
def test_a_log_retired_since_is_skipped_unless_the_release_holds_it(study, server, against, made):
    study.add_logs("released", "unreleased", "kept")
    study.add_labels("released,x,1,,r\n")
    freeze(study, min_annotators=1)
    run = launch(study, against=against)
    study.project.logs.exclude(name="kept").update(retired=True)
    assert finish(study, run) == ("ready", made, {})
    assert calls(study, run)["samples"] == len(server.requests) == made


def test_a_run_cannot_be_of_the_unlabelled_logs_alone(study, server):
    study.add_logs("one")
    asked = {"method": "sampling", "models": ["openai:scripted"], "logs": "unlabelled"}
    assert list(post(study, "new-run/estimate/", **asked).json()["fields"]) == ["logs"]


@pytest.mark.parametrize(
    ("ending", "left", "words"),
    [("cancel", 2, "cancelled it"), ("error", 2, "refused access"), ("budget", 1, "the budget")],
)
def test_a_retry_that_ends_early_leaves_a_whole_run_ready(study, server, ending, left, words):
    study.add_logs("one", "two")
    server.queue(Say("Prose."), Say("Prose."))
    run = launch(study)
    run_jobs()
    control(study, run, "retry", budget_calls=7)
    if ending == "cancel":
        control(study, run, "cancel")
    elif ending == "error":
        server.queue(Status(401))
    assert finish(study, run) == ("ready", 6, {"prose": left})
    run.refresh_from_db()
    assert (run.marks, calls(study, run)["spent"]["superseded_calls"]) == ([], 2 - left)
    page = study.researcher.pages.get(f"{run.get_absolute_url()}calls/").text
    assert words in page and "Trying again shortly" not in page
    control(study, run, "retry", budget_calls=None)
    assert finish(study, run) == ("ready", 6, {})


def test_a_resumed_run_keeps_its_context_or_is_refused(study, server, settings):
    study.add_logs("one")
    offer(settings, server, context=8192)
    run = launch(study, budget_calls=1)
    run_jobs()
    offer(settings, server, context=4096)
    assert control(study, run, "resume", budget_calls=9).json()["code"] == "context_shrank"
    offer(settings, server, context=32_000)
    control(study, run, "resume", budget_calls=9)
    assert finish(study, run) == ("ready", 3, {})
    assert {each.origin.settings["context_tokens"] for each in samples.each(run)} == {8192}
