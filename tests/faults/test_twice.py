"""Every kind of job is delivered twice and really run twice, while people save and submit."""

import pytest

from annotate.jobs import registry
from tests import tracing
from tests.faults.audit import audit
from tests.faults.rig import ADMIN, HOURLY, MODEL, until
from tests.faults.studies import MARKED, Study, lines

LOGS = 2
CREDITS = {"creator": "A lab", "licence": "CC-BY-4.0", "url": "https://example.org/data"}


@pytest.fixture(scope="module", autouse=True)
def doubling_worker(team):
    team.sql("CREATE TABLE doubling (attempt int, place text)")
    team.sql("CREATE TABLE doubled (kind text, attempt int)")
    if "worker" in team.processes:
        team.kill("worker")
        team.lapse_leases()
    team.start_worker("tests.faults.doubling")
    yield
    team.kill("worker")
    team.lapse_leases()


@pytest.mark.parametrize(
    "places",
    [["at its end"], ["after its first read", "before its first write", "before its second write"]],
    ids=["once it has done its work", "while the first still runs"],
)
def test_every_job_runs_again(crowd, places):
    site = crowd.site
    crowd.most_jobs = 2  # or they would outrun a worker that does everything four times
    site.sql("TRUNCATE doubling, doubled")
    site.sql(
        "INSERT INTO doubling SELECT n, p FROM unnest(?::text[]) WITH ORDINALITY t(p, n)", places
    )

    study = Study(site, logs=LOGS)
    for work in (importing, merging, publishing, running, tracing_a_run, tidying):
        work(site, study)

    # An attempt that stands still with a reply has one call in flight.
    paying = registry.names_on(registry.Queue.MODELS)
    in_flight = site.one("SELECT count(*) FROM doubled WHERE attempt = 1 AND kind = ANY(?)", paying)
    asked_for = 1  # to merge a step again
    if places == ["at its end"]:
        audit(crowd, repeated_calls=asked_for)
    else:
        audit(crowd, repeated_calls=asked_for + 2 * in_flight, stray_files=True)
    again = site.sql("SELECT DISTINCT kind FROM doubled WHERE attempt > ?", len(places))
    every = [name for queue in registry.Queue for name in registry.names_on(queue)]
    assert sorted(kind for [kind] in again) == sorted(every)


def importing(site, study):
    batch = study.start_import(preview=True, mask_credentials=True)
    assert study.ended(batch, "logs.preview")["preview"]
    study.post(batch, mask_credentials=True)
    report = study.ended(batch, "releases.import")["report"]
    assert (report["imported"], report["duplicates"], study.stored_logs()) == (LOGS, 0, LOGS)
    study.with_labels(differing=True)
    study.call("PATCH", "", json={"annotators_per_log": 2})
    study.call("GET", "agreement/?min_steps=2")
    site.catch_up()
    assert study.get("agreement/?min_steps=2")["votes"]["3"] == LOGS * len(MARKED)


def merging(site, study):
    until(lambda: study.merged_by_model() == LOGS * len(MARKED), "the steps were merged")
    study.post("review/merge-again/", log=study.logs[0], step=MARKED[0])
    site.catch_up()
    # As if no model had been set when this log was labelled.
    its_log = "SELECT id FROM logs_log WHERE name = ?"
    site.sql(f"DELETE FROM gold_mergedtext WHERE log_id = ({its_log})", study.logs[1])
    site.model.requests[:] = [
        each for each in site.model.requests if study.logs[1] not in each.prompt
    ]
    study.post("review/merge/")
    site.catch_up()
    assert study.get("review/merge/")["state"] == "done"
    assert study.merged_by_model() == LOGS * len(MARKED)


def publishing(site, study):
    export = study.start_export()
    study.call("PATCH", "credits/", json=CREDITS)
    study.post("releases/", name="v1")
    site.catch_up()
    assert study.call("GET", f"{export}file/").text.count("\n") == LOGS
    assert study.call("GET", "releases/v1/files/jsonl/").text.count("\n") == LOGS
    # As if that format's extra had been missing at the time.
    [[path]] = site.sql(
        "DELETE FROM releases_releasefile WHERE format = 'parquet' "
        "AND release_id = (SELECT max(id) FROM releases_release) RETURNING path"
    )
    (site.home / "files" / path).unlink()
    study.call("POST", "releases/v1/files/")
    site.catch_up()
    assert study.call("GET", "releases/v1/files/parquet/").content


def running(site, study):
    asked = study.start_run()
    ruled = study.post("new-run/", name="Ruled", method="rules")["run"]
    guesses = lines({"log": log, "steps": [{"step": 2}]} for log in study.logs)
    brought = study.upload("runs/", "guesses.jsonl", guesses)["id"]
    site.catch_up()
    pooled = study.post("ensembles/", name="Pooled", runs=[asked, brought])["id"]
    study.post(f"runs/{asked}/judge/", model=MODEL, budget_tokens=10**7)
    study.call("GET", "leaderboard/")
    site.catch_up()
    for run, samples in {asked: LOGS, ruled: LOGS, brought: LOGS, pooled: 2 * LOGS}.items():
        assert study.get(f"runs/{run}/")["state"] == "ready"
        assert site.one("SELECT count(*) FROM runs_sample WHERE run_id = ?", run) == samples
    judged = study.get(f"runs/{asked}/judge/")["judging"]
    assert judged["done"] == judged["total"] == LOGS


def tracing_a_run(site, study):
    bearer = {"Authorization": f"Bearer {study.post('tracing/tokens/', name='agents')['token']}"}
    spans = tracing.batch(tracing.root(), tracing.chat(2))
    study.call("POST", "otlp/v1/traces", json=spans, headers=bearer)
    site.catch_up()
    assert study.stored_logs() == LOGS + 1
    site.sql("UPDATE tracing_trace SET last_span_at = last_span_at - interval '1 year'")
    site.hurry(HOURLY)
    until(lambda: not site.one("SELECT sum(size) FROM tracing_rawspan"), "the spans were dropped")


def tidying(site, study):
    letters = len(site.mail.letters)
    site.admin.post("resets/", json={"name": ADMIN}).raise_for_status()
    doomed = Study(site, logs=1).with_logs()
    doomed.call("DELETE", f"?name={doomed.slug}")
    # Only a bucket that is down causes this job.
    litter = site.home / "files" / "litter"
    litter.touch()
    site.sql(
        "INSERT INTO jobs_job (kind, arguments, key, state, attempts, created_at, due_at, wake_at, "
        "progress, error) VALUES (?, ?, 'litter', 'queued', 0, now(), now(), now(), 0, '')",
        "operations.discard_files",
        '{"paths": ["litter"]}',
    )
    site.catch_up()
    assert (doomed.stored_logs(), litter.exists()) == (0, False)
    assert len(site.mail.letters) > letters  # a letter cannot be unsent, so it may come twice
