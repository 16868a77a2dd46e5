"""The audit finds each kind of harm, when the outcome is doctored."""

from contextlib import contextmanager

from tests.faults.audit import audit, findings
from tests.faults.studies import Study


@contextmanager
def doctored(site, table, change):
    """`change` is made to that table, whose rows are put back afterwards."""
    with site.connect() as connection:
        connection.execute("SET session_replication_role = replica")  # no foreign keys
        connection.execute(f"CREATE TEMPORARY TABLE before AS TABLE {table}")
        assert connection.execute(change.format(table)).rowcount
        try:
            yield
        finally:
            with connection.transaction():
                connection.execute(f"DELETE FROM {table}")
                connection.execute(f"INSERT INTO {table} TABLE before")


def test_the_audit_can_fail(crowd):
    site, study = crowd.site, Study(crowd.site, logs=2).with_logs().with_labels()
    study.start_export()
    run = study.start_run()
    audit(crowd)

    def found(**expected):
        return {each.partition(":")[0] for each in findings(crowd, **expected)}

    annotation = min(crowd.submitted)
    log = site.one("SELECT id FROM logs_log WHERE name = ?", study.logs[0])
    last_job = "id = (SELECT max(id) FROM jobs_job)"
    own = f"WHERE annotation_id = {annotation}"
    for harm, table, change in [
        ("lost save", "labeling_mark", f"DELETE FROM {{}} {own}"),
        ("lost vote", "labeling_submission", f"UPDATE {{}} SET marks = '[]' {own}"),
        (
            "doubled vote",
            "labeling_submission",
            f"UPDATE {{}} SET annotation_id = {annotation} WHERE id = (SELECT max(id) FROM {{0}})",
        ),
        ("wrong count", "logs_log", f"UPDATE {{}} SET submitted = 4 WHERE id = {log}"),
        ("wrong count", "agreement_tally", f"DELETE FROM {{}} WHERE log_id = {log}"),
        ("wrong count", "launching_reply", f"DELETE FROM {{}} WHERE run_id = {run}"),
        ("unfinished job", "jobs_job", f"UPDATE {{}} SET state = 'running' WHERE {last_job}"),
        ("failed jobs", "jobs_job", f"UPDATE {{}} SET state = 'failed' WHERE {last_job}"),
        ("unfinished run", "runs_run", f"UPDATE {{}} SET state = 'working' WHERE id = {run}"),
        ("half stored", "logs_step", f"UPDATE {{}} SET log_id = 0 WHERE log_id = {log}"),
        (
            "imported twice",
            "logs_log",
            f"UPDATE {{}} SET content_hash = '' WHERE name LIKE '{study.slug}%'",
        ),
    ]:
        with doctored(site, table, change.replace("{}", "{0}")):
            assert harm in found(), change

    file = site.home / "files" / site.sql("SELECT file FROM releases_export ORDER BY id")[-1][0]
    whole = file.read_bytes()
    stray = file.with_name("half")
    file.write_bytes(whole[:-10])
    stray.touch()
    site.model.requests.append(site.model.requests[0])
    crowd.setbacks.append("503")
    crowd.surprises.append("500")
    try:
        assert found() == {
            "half downloadable",
            "left behind",
            "paid twice",
            "held up",
            "wrong answer",
        }
    finally:
        file.write_bytes(whole)
        stray.unlink()
