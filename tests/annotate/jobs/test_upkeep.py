import uuid
from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.utils import timezone

from annotate.jobs import broker, heartbeats, housekeeping
from annotate.jobs.models import Heartbeat, Job
from annotate.refusals import Refusal


def ago(**time):
    return timezone.now() - timedelta(**time)


def a_job(state, days):
    return Job.objects.create(
        kind="test", arguments={}, state=state, wake_at=ago(days=days), finished_at=ago(days=days)
    )


def a_heartbeat(seconds, duties=()):
    then = ago(seconds=seconds)
    return Heartbeat.objects.create(
        id=uuid.uuid4(), duties=duties, key_print="another", started_at=then, seen_at=then
    )


def test_only_old_finished_jobs_that_nothing_refers_to_are_deleted(study, monkeypatch):
    monkeypatch.setattr(housekeeping, "_AT_ONCE", 2)
    study.add_logs("one")
    Job.objects.update(finished_at=ago(days=999))
    kept = [a_job("done", 6), a_job("failed", 89), a_job("queued", 999), a_job("running", 999)]
    for state, days in [("done", 8), ("done", 9), ("failed", 91)]:
        a_job(state, days)
    housekeeping.tidy()
    assert list(Job.objects.filter(kind="test").order_by("pk")) == kept
    assert study.project.imports.get().job.result


def test_expired_sessions_and_long_silent_heartbeats_are_deleted(db):
    for key, days in [("expired", 1), ("live", -1)]:
        Session.objects.create(session_key=key, expire_date=ago(days=days))
    recent, _ = a_heartbeat(60), a_heartbeat(10**6)
    housekeeping.tidy()
    assert (Session.objects.get().pk, Heartbeat.objects.get()) == ("live", recent)


def test_a_duty_is_covered_only_by_a_recent_heartbeat(db):
    a_heartbeat(0, ["quick"])
    a_heartbeat(21, ["models"])
    assert heartbeats.duties_covered() == {"quick"}


def test_another_key_is_refused_only_while_a_process_with_the_first_one_lives(
    transactional_db, settings, monkeypatch
):
    monkeypatch.setattr(heartbeats, "_BEAT_SECONDS", 0.5)
    a_heartbeat(1)  # of a process that was killed
    with heartbeats.beating(["quick"]), heartbeats.beating(["bulk"]):
        settings.SECRET_KEY = "that of another machine"
        with pytest.raises(Refusal, match="RASHOMON_SECRET_KEY"), heartbeats.beating(["models"]):
            pass
        assert heartbeats.duties_covered() == {"quick", "bulk"}


def test_a_job_of_an_unknown_kind_does_not_stop_the_sweeper(db, monkeypatch):
    sent = []
    monkeypatch.setattr(broker, "_down_until", 0)
    monkeypatch.setattr(
        broker._publisher(), "send_task", lambda *_, queue, **__: sent.append(queue)
    )
    assert (broker.wake(a_job("queued", 0)), sent) == (True, ["quick"])


def test_a_process_with_its_files_elsewhere_is_refused(transactional_db, settings, monkeypatch):
    def bucket(host):
        options = {"endpoint_url": host, "bucket_name": "labels", "location": ""}
        return settings.STORAGES | {"default": {"OPTIONS": options}}

    monkeypatch.setattr(heartbeats, "_BEAT_SECONDS", 0.5)
    on_disk, settings.STORAGES = settings.STORAGES, bucket("http://inside")
    with heartbeats.beating():
        settings.STORAGES = bucket("https://outside")
        with heartbeats.beating():
            assert Heartbeat.objects.count() == 2
        settings.STORAGES = on_disk
        with pytest.raises(Refusal, match="keeps its files elsewhere"), heartbeats.beating():
            pass
