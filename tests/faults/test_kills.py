"""kill -9, while people save and submit."""

from contextlib import closing
from signal import SIGKILL

from tests.faults.audit import audit
from tests.faults.replies import Gate
from tests.faults.rig import until
from tests.faults.studies import MARKED, Study

_COLUMNS = "SELECT column_name FROM information_schema.columns WHERE table_name = 'logs_log'"
_WAITING_FOR = "SELECT count(*) FROM pg_stat_activity WHERE ? = ANY(pg_blocking_pids(pid))"


def kill(site, name):
    assert site.kill(name) == -SIGKILL


def kill_worker(site):
    kill(site, "worker")
    site.lapse_leases()


def test_the_web_server_is_killed_in_the_middle_of_submissions(crowd):
    site = crowd.site
    with closing(site.connect()) as connection, connection.transaction():
        # A submission stores its jobs last, so these have written all the rest.
        connection.execute("LOCK jobs_job IN SHARE MODE")
        storing = (
            "SELECT count(*) FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND query ~ ?"
        )
        until(lambda: site.one(storing, 'INSERT INTO "jobs_job"'), "a submission was half done")
        kill(site, "server")
    crowd.meets("no answer")
    site.revive()
    audit(crowd, setbacks={"no answer"})


def test_the_embedded_server_is_killed_with_its_workers_in_the_middle_of_a_run(embedded_crowd):
    crowd, site = embedded_crowd, embedded_crowd.site
    study = Study(site, logs=8).with_logs().with_labels()
    with Gate(site.model, after=2) as gate:
        run = study.start_run()
        gate.wait(calls=4)
        kill(site, "server")
        gate.hang_up()
    crowd.meets("no answer")
    site.lapse_leases()
    site.revive()
    calls = study.made(run)
    assert (calls["state"], calls["done"], calls["spent"]["lost_calls"]) == ("ready", 8, 4)
    audit(crowd, setbacks={"no answer"}, repeated_calls=4)


def test_a_worker_is_killed_in_the_middle_of_an_import(crowd):
    site, study = crowd.site, Study(crowd.site, logs=2500)
    with closing(site.connect()) as connection, connection.transaction():
        # An uncommitted log with the id of its last makes the import wait there.
        columns = [name for [name] in site.sql(_COLUMNS)]
        others = ", ".join(name for name in columns if name not in ("id", "name", "project_id"))
        connection.execute(
            f"INSERT INTO logs_log (name, project_id, {others}) SELECT %s, "
            f"(SELECT id FROM projects_project WHERE slug = %s), {others} FROM logs_log LIMIT 1",
            [study.logs[-1], study.slug],
        )
        batch = study.start_import()
        own = connection.info.backend_pid
        until(lambda: site.one(_WAITING_FOR, own), "the import reached its last log")
        kill_worker(site)
        connection.execute("DELETE FROM logs_log WHERE name = %s", [study.logs[-1]])
    assert 0 < study.stored_logs() < 2500
    site.revive()
    report = study.ended(batch, "releases.import")["report"]
    assert (report["imported"], report["duplicates"], study.stored_logs()) == (2500, 0, 2500)
    audit(crowd)


def test_a_worker_is_killed_in_the_middle_of_a_merge(crowd):
    site, study = crowd.site, Study(crowd.site, logs=1).with_logs()
    with Gate(site.model, after=1) as gate:
        study.with_labels(differing=True)
        gate.wait()
        kill_worker(site)
        gate.hang_up()
    assert study.merged_by_model() == 1
    site.revive()
    audit(crowd, repeated_calls=1)
    assert (study.merged_by_model(), len(site.model.requests)) == (len(MARKED), len(MARKED) + 1)


def test_a_worker_is_killed_in_the_middle_of_a_model_run(crowd):
    site, study = crowd.site, Study(crowd.site, logs=10).with_logs().with_labels()
    with Gate(site.model, after=3) as gate:
        run = study.start_run()
        gate.wait(calls=4)  # one on each thread
        kill_worker(site)
        gate.hang_up()
    assert study.get(f"runs/{run}/calls/")["done"] == 3
    site.revive()
    calls = study.made(run)
    assert (calls["state"], calls["done"], calls["failed"]) == ("ready", 10, {})
    assert (calls["spent"]["calls"], calls["spent"]["lost_calls"]) == (10, 4)
    audit(crowd, repeated_calls=4)
