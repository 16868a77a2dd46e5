"""Several threads on one run, on whichever database the tests use."""

import threading
import time
from datetime import timedelta
from itertools import pairwise

import pytest
from django.db import connection

from annotate.jobs import broker, running, sweeper
from annotate.jobs.models import Job
from annotate.jobs.queries import under_way, waiting_on
from annotate.jobs.registry import Queue
from annotate.jobs.services import enqueue
from annotate.launching import pacing, working
from annotate.launching.models import Pace
from annotate.runs import services
from tests.installation import wait_for
from tests.launching import calls, control, launch, offer
from tests.scripted_model import Say, Status, blaming
from tests.study import at_once, run_jobs


@pytest.fixture
def study(shared_study):
    shared_study.add_logs(*(f"log{n}" for n in range(8)))
    return shared_study


def worker():
    """Every worker is told of every job, so each job is delivered several times."""
    while under_way("launching.shift"):
        job = waiting_on(Queue.MODELS).order_by("pk").first()
        if not (job and running.run(job.pk)):
            time.sleep(0.01)


def meanwhile(deed, reply=None):
    """A reply that comes only after something else has happened."""

    def answer(request):
        deed()
        connection.close()
        return reply or blaming(2)(request)

    return answer


def test_a_run_spreads_to_every_thread_and_asks_for_each_sample_once(study, server):
    together = threading.Barrier(6, timeout=30)
    server.queue(*[meanwhile(together.wait)] * 6)
    run = launch(study)
    assert Job.objects.filter(kind="launching.shift").count() == 1
    at_once(*[worker] * 6)
    found = calls(study, run)
    assert (found["state"], found["done"], found["spent"]["calls"]) == ("ready", 24, 24)
    assert (len(server.requests), together.broken) == (24, False)


def test_parallel_calls_pass_the_budget_by_less_than_one_reply(study, server, settings):
    offer(settings, server, context=8000)
    server.default = Say({"failures": []}, input_tokens=300, output_tokens=2000)
    run = launch(study, budget_tokens=20_000)
    at_once(*[worker] * 6)
    found = calls(study, run)
    assert (found["stopped_by"], found["spent"]["tokens"]) == ("budget", 9 * 2300)
    assert found["done"] == len(server.requests) == 9


def test_parallel_calls_never_pass_a_budget_of_calls(study, server):
    run = launch(study, budget_calls=7)
    at_once(*[worker] * 6)
    assert calls(study, run)["done"] == len(server.requests) == 7


def test_a_wrong_key_costs_one_request_a_thread_at_most(study, server):
    server.default = Status(401)
    run = launch(study)
    at_once(*[worker] * 4)
    assert calls(study, run)["stopped_by"] == "error"
    assert len(server.requests) <= 4


def test_a_reply_that_comes_after_a_cancel_is_kept_but_changes_no_sample(study, server):
    run = launch(study, samples=1)
    server.queue(meanwhile(lambda: control(study, run, "cancel")))
    run_jobs()
    found = calls(study, run)
    assert (found["stopped_by"], found["done"], found["spent"]["calls"]) == ("cancelled", 0, 1)
    control(study, run, "resume")
    run_jobs()
    assert calls(study, run)["done"] == len(server.requests) == 8


def test_resuming_while_a_call_is_under_way_does_not_repeat_it(study, server):
    run = launch(study, samples=1)

    def cancel_and_resume():
        control(study, run, "cancel")
        control(study, run, "resume")
        wait_for(lambda: calls(study, run)["done"] == 7)

    server.queue(meanwhile(cancel_and_resume))
    at_once(worker, worker)
    assert (calls(study, run)["state"], len(server.requests)) == ("ready", 8)


def test_archiving_or_deleting_during_a_call_ends_the_spending(study, server):
    doomed = launch(study, name="Doomed")
    delete = lambda: (control(study, doomed, "cancel"), services.delete(doomed, None))  # noqa: E731
    server.queue(meanwhile(delete), meanwhile(lambda: study.set(state="archived")))
    run_jobs()
    run = launch(study)
    run_jobs()
    assert (calls(study, run)["trouble"], len(server.requests)) == ("The project was archived.", 2)
    assert not Job.objects.filter(kind="launching.shift").exists()


def test_two_runs_and_a_merge_share_one_thread(study, server, settings, monkeypatch):
    monkeypatch.setattr(working, "SHORTEST_SHIFT_SECONDS", 0)
    offer(settings, server, "openai:a", "openai:b")
    for name in "ab":
        launch(study, name=name, models=[f"openai:{name}"], samples=1)
    merge, states = enqueue("gold.merge", log_id=0), []
    server.default = meanwhile(lambda: states.append(Job.objects.get(pk=merge.pk).state))
    run_jobs()
    assert [request.body["model"] for request in server.requests] == ["a", "b"] * 8
    assert states[:3] == ["queued", "queued", "done"]


def test_threads_share_a_models_rate_limit(study, server, settings, monkeypatch):
    offer(settings, server, rpm=1200)
    turns, save = [], Pace.save

    def noting(pace, **options):
        turns.extend([pace.last_call] if pace.last_call else [])
        save(pace, **options)

    monkeypatch.setattr(Pace, "save", noting)
    launch(study, samples=2)
    at_once(*[worker] * 4)
    assert len(turns) == len(server.requests) == 16
    assert min(b - a for a, b in pairwise(sorted(turns))) >= timedelta(milliseconds=50)


def test_a_cancel_ends_the_wait_for_a_turn(study, server, settings, monkeypatch):
    offer(settings, server, rpm=1)
    run = launch(study)
    monkeypatch.setattr(pacing.time, "sleep", lambda _: control(study, run, "cancel"))
    run_jobs()
    assert (calls(study, run)["done"], len(server.requests)) == (1, 1)


def test_only_a_worker_with_an_idle_thread_calls_for_a_waiting_job(study, server, monkeypatch):
    launch(study, budget_calls=1)
    woken, seen = [], []

    def call_for_work():
        monkeypatch.setattr(broker, "wake", woken.append)
        for threads in (1, 2):
            sweeper.call_for_work(Queue.MODELS, threads)
            seen.append(len(set(woken)))

    server.queue(meanwhile(call_for_work))
    run_jobs()
    assert seen == [0, 1]
