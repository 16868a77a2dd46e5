"""Redis and PostgreSQL fail, while people save and submit. No process of ours is restarted."""

from signal import SIGINT, SIGQUIT

import httpx2
import pytest

from tests.faults.audit import audit
from tests.faults.replies import Gate
from tests.faults.rig import until
from tests.faults.studies import Study


def labels_without_a_broker(crowd):
    """Gives an import that no worker can have heard of."""
    site, study = crowd.site, Study(crowd.site, logs=3)
    assert not site.redis.answers()
    batch = study.start_import()
    crowd.goes_on()
    assert study.get(batch)["job"]["state"] == "queued"
    assert site.jobs("queued", "agreement.recount")
    return study, batch


def test_redis_is_stopped(crowd):
    with crowd.site.redis.stopped():
        study, batch = labels_without_a_broker(crowd)
    assert study.ended(batch, "releases.import")["report"]["imported"] == 3
    audit(crowd)


def test_redis_is_frozen(crowd):
    site = crowd.site
    said = len(site.said("worker"))
    with site.redis.frozen():
        study, batch = labels_without_a_broker(crowd)
        site.hurry()
        until(lambda: "broker is not answering" in site.said("worker")[said:], "a worker gave up")
    assert study.ended(batch, "releases.import")["report"]["imported"] == 3
    audit(crowd)


def test_redis_is_flushed_with_messages_in_it(crowd):
    site, study = crowd.site, Study(crowd.site, logs=3)
    with site.redis.client() as redis:

        def announced():  # the server may still be resting from an earlier outage
            return [key for key in redis.keys("*:quick") if redis.llen(key)]

        with site.worker_paused():
            until(announced, "a message was waiting")
            batch = study.start_import()
            crowd.goes_on()
            assert announced()
            redis.flushall()
            assert study.get(batch)["job"]["state"] == "queued"
    assert study.ended(batch, "releases.import")["report"]["imported"] == 3
    audit(crowd)


@pytest.mark.parametrize("how", [SIGINT, SIGQUIT], ids=["cleanly", "by crashing"])
def test_postgresql_is_restarted_during_a_model_call(crowd, how):
    site, study = crowd.site, Study(crowd.site, logs=1).with_logs().with_labels()

    def renewed():
        lease = "SELECT leased_until FROM jobs_job WHERE kind = 'launching.shift'"
        before = site.one(lease)
        until(lambda: site.one(lease) > before, "the lease was renewed")

    with Gate(site.model, after=0) as gate:
        run = study.start_run()
        gate.wait()
        renewed()
        with site.postgres.stopped(how):
            crowd.meets("503")
            # Any session's key makes it ask the database who this is.
            page = httpx2.get(site.url, headers={"Cookie": f"sessionid={'a' * 32}"}, timeout=None)
            assert (page.status_code, page.headers["Retry-After"]) == (503, "5")
            assert "The database is not answering" in page.text
        renewed()
        assert site.one("SELECT attempts FROM jobs_job WHERE kind = 'launching.shift'") == 1
    calls = study.made(run)
    assert (calls["state"], calls["spent"]["calls"], calls["spent"]["lost_calls"]) == (
        "ready",
        1,
        0,
    )
    audit(crowd, setbacks={"503"})
