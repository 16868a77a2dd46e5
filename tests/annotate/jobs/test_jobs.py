import time
from datetime import timedelta
from functools import partial

import pytest
from django.db import transaction
from django.utils import timezone

from annotate.jobs import broker, leases, registry, running, sweeper
from annotate.jobs.inline import own_jobs
from annotate.jobs.models import Job
from annotate.jobs.services import enqueue
from annotate.refusals import Refusal
from tests.study import at_once, run_jobs

pytestmark = pytest.mark.django_db


@pytest.fixture
def woken(monkeypatch):
    ids = []
    monkeypatch.setattr(broker, "wake", lambda job: ids.append(job.pk) or True)
    return ids


@pytest.fixture
def handle(monkeypatch, woken):
    """Makes a function the handler of the kind "test", and gives the calls that it got."""

    def register(handler=lambda progress, **arguments: None):
        calls = []

        def recorded(progress, **arguments):
            calls.append(arguments)
            return handler(progress, **arguments)

        monkeypatch.setitem(registry._kinds, "test", registry.Kind(recorded, registry.Queue.QUICK))
        return calls

    return register


def fail_with(error):
    def handler(progress):
        raise error

    return handler


@pytest.mark.django_db(transaction=True)
def test_a_job_exists_and_is_announced_only_if_its_cause_commits(handle, woken):
    handle()
    with transaction.atomic():
        enqueue("test", n=1)
        transaction.set_rollback(True)
    with transaction.atomic():
        kept = enqueue("test", n=2)
        assert woken == []
    assert woken == [kept.pk] == [job.pk for job in Job.objects.all()]


@pytest.mark.django_db(transaction=True)
def test_a_job_delivered_many_times_runs_once(handle):
    calls = handle(lambda progress: "result")
    job = enqueue("test")
    assert sum(at_once(*[partial(running.run, job.pk)] * 6)) == len(calls) == 1
    assert Job.objects.values_list("state", "result").get() == ("done", "result")


def test_queued_twins_run_as_one(handle):
    calls = handle()
    for n in (1, 1, 2, 1):
        enqueue("test", n=n)
    run_jobs()
    assert calls == [{"n": 1}, {"n": 2}]


@pytest.mark.django_db(transaction=True)
def test_twins_claimed_at_the_same_moment_do_not_deadlock(handle):
    calls = handle()
    for number in range(20):
        twins = [enqueue("test", n=number) for _ in range(4)]
        at_once(*(partial(running.run, job.pk) for job in twins))
        run_jobs()
    assert {call["n"] for call in calls} == set(range(20))
    assert not Job.objects.filter(state__in=["queued", "running", "failed"]).exists()


def test_a_twin_queued_during_a_run_waits_for_it_and_then_runs(handle):
    overlapped = []

    def handler(progress):
        if not overlapped:
            overlapped.append(running.run(enqueue("test").pk))

    calls = handle(handler)
    enqueue("test")
    run_jobs()
    assert (overlapped, len(calls)) == ([False], 2)


def test_a_refusal_fails_a_job_at_once_with_its_message(handle):
    calls = handle(fail_with(Refusal("No logs yet.")))
    enqueue("test")
    run_jobs()
    assert Job.objects.values_list("state", "error").get() == ("failed", "No logs yet.")
    assert len(calls) == 1


def test_a_crash_is_retried_and_then_fails_without_showing_its_insides(handle):
    calls = handle(fail_with(KeyError("internal detail")))
    enqueue("test")
    run_jobs()
    job = Job.objects.get()
    assert (job.state, len(calls), "internal detail" in job.error) == ("failed", 3, False)


@pytest.mark.parametrize(("attempts", "state"), [(1, "queued"), (3, "failed")])
def test_the_sweeper_takes_a_job_back_from_a_dead_worker(handle, woken, attempts, state):
    handle()
    job = enqueue("test")
    lapsed = timezone.now() - timedelta(seconds=1)
    Job.objects.update(state="running", attempts=attempts, leased_until=lapsed)
    sweeper.sweep()
    assert (Job.objects.get().state, woken) == (state, [job.pk] if state == "queued" else [])


def test_the_sweeper_leaves_a_live_lease_and_a_job_that_is_not_due(handle, woken):
    handle()
    enqueue("test", n=1)
    Job.objects.update(state="running", leased_until=timezone.now() + timedelta(minutes=1))
    enqueue("test", delay=60, n=2)
    sweeper.sweep()
    assert (sorted(job.state for job in Job.objects.all()), woken) == (["queued", "running"], [])


@pytest.mark.parametrize("skew", [-3600, 3600])
def test_a_wrong_clock_takes_no_job_from_a_live_worker(handle, monkeypatch, skew):
    true_time, states = timezone.now, []

    def set_clock(seconds):
        monkeypatch.setattr(timezone, "now", lambda: true_time() + timedelta(seconds=seconds))

    def sweep_on_another_machine(progress):
        set_clock(max(skew, 0))
        running.reclaim_lapsed()
        states.append(Job.objects.get().state)

    handle(sweep_on_another_machine)
    job = enqueue("test")
    set_clock(min(skew, 0))
    running.run(job.pk)
    assert states == ["running"]


def test_a_worker_that_lost_its_lease_cannot_end_the_job(handle):
    # As after a retry by an admin, the attempt's number is the same again.
    handle(lambda progress: Job.objects.update(attempts=1, claims=2))
    running.run(enqueue("test").pk)
    assert Job.objects.get().state == "running"


def test_a_job_that_outlasts_a_heartbeat_inside_a_transaction_is_not_given_up(handle, monkeypatch):
    monkeypatch.setattr(leases, "_HEARTBEAT_SECONDS", 0.01)
    handle(lambda progress: (time.sleep(0.5), progress(0.5)))
    running.run(enqueue("test").pk)
    assert Job.objects.get().state == "done"


def test_a_stopping_worker_hands_a_long_job_back(handle, request):
    request.addfinalizer(running.stopping.clear)
    handle(lambda progress: (running.stopping.set(), progress(0.5)))
    running.run(enqueue("test").pk)
    assert Job.objects.values_list("state", "attempts").get() == ("queued", 0)


def test_a_command_finishes_its_jobs_and_theirs_but_not_other_peoples(handle):
    calls = handle(lambda progress, n: n == 1 and enqueue("test", delay=60, n=2).pk)
    enqueue("test", n=0)
    with own_jobs():
        enqueue("test", n=1)
    assert calls == [{"n": 1}, {"n": 2}]


def test_a_broker_that_is_down_does_not_fail_the_request(monkeypatch):
    def refuse():
        raise ConnectionRefusedError

    monkeypatch.setattr(broker, "_publisher", refuse)
    monkeypatch.setattr(broker, "_down_until", 0.0)
    assert broker.wake(enqueue("agreement.snapshot", project_id=1)) is False


def test_repeated_messages_do_not_use_up_the_retries(handle):
    calls = handle(fail_with(running.TryLater("The model is busy.")))
    job = enqueue("test")
    assert [running.run(job.pk) for _ in range(3)] == [True, False, False]
    assert (len(calls), Job.objects.get().state) == (1, "queued")
