"""What must hold after any fault. It reads the tables itself, and trusts no query of ours."""

import hashlib
import json
from collections import Counter
from dataclasses import dataclass

from tests.faults.rig import until

_VOTES = (
    "SELECT count(*) FROM labeling_annotation a WHERE a.log_id = l.id AND a.state = 'submitted'"
)
_OF_STUDY = (
    "JOIN logs_log l ON l.id = a.log_id JOIN projects_project p ON p.id = l.project_id "
    "WHERE p.slug = ?"
)


@dataclass
class Expected:
    """The harm that a fault may do."""

    setbacks: frozenset = frozenset()
    failed_jobs: tuple = ()
    repeated_calls: int = 0
    stray_files: bool = False  # an attempt that lost its job may not even delete what it stored


def audit(crowd, **expected):
    crowd.goes_on()
    crowd.leave()
    crowd.site.settle()
    found = findings(crowd, **expected)
    assert not found, found


def findings(crowd, **expected):
    checks = (_answers, _saves, _votes, _counts, _jobs, _logs, _files, _replies, _deadlocks)
    return [found for check in checks for found in check(crowd, crowd.site, Expected(**expected))]


def _answers(crowd, site, expected):
    yield from (f"wrong answer: {each}" for each in crowd.surprises)
    yield from (f"held up: {each}" for each in set(crowd.setbacks) - set(expected.setbacks))


def _saves(crowd, site, expected):
    rows = site.sql("SELECT annotation_id, step, reason FROM labeling_mark WHERE failure")
    stored = {(id, step): reason for id, step, reason in rows}
    yield from (f"lost save: {at}" for at, text in crowd.saves.items() if stored.get(at) != text)


def _votes(crowd, site, expected):
    rows = site.sql(
        "SELECT a.id, s.marks FROM labeling_annotation a "
        f"JOIN labeling_submission s ON s.id = a.submission_id {_OF_STUDY}",
        crowd.study.slug,
    )
    voted = {(id, mark["step"]): mark["reason"] for id, marks in rows for mark in _json(marks)}
    if voted != crowd.saves or {id for id, _ in rows} != crowd.submitted:
        yield "lost vote: the votes are not those that were acknowledged"
    doubled = "SELECT annotation_id FROM labeling_submission GROUP BY 1 HAVING count(*) > 1"
    yield from (f"doubled vote: annotation {id}" for [id] in site.sql(doubled))


def _counts(crowd, site, expected):
    for [name] in site.sql(f"SELECT name FROM logs_log l WHERE submitted != ({_VOTES})"):
        yield f"wrong count: the votes on {name}"
    for table in ("agreement_tally", "gold_reviewtally"):
        behind = site.sql(
            f"SELECT name FROM logs_log l LEFT JOIN {table} t ON t.log_id = l.id "
            "WHERE l.label_version != coalesce(t.label_version, 0)"
        )
        yield from (f"wrong count: {table} of {name}" for [name] in behind)

    study = crowd.study
    log_of = dict(site.sql(f"SELECT a.id, l.id FROM labeling_annotation a {_OF_STUDY}", study.slug))
    readers = Counter(log_of.get(id) for id in crowd.submitted)
    complete = {log for log, count in readers.items() if count >= 3}
    recount = {"annotations": len(crowd.submitted), "complete": len(complete)}
    if not recount.items() <= (shown := study.get("progress/")).items():
        yield f"wrong count: the progress is {shown}, and not {recount}"

    def agreement():
        site.hurry()
        found = study.get("agreement/")
        return not found.get("stale", True) and found  # the first count is answered with 202

    marked = Counter((log_of.get(id), step) for id, step in crowd.saves)
    recount = Counter(str(votes) for (log, _), votes in marked.items() if readers[log] >= 2)
    if (shown := +Counter(until(agreement, "agreement was counted")["votes"])) != recount:
        yield f"wrong count: the agreement has the votes {shown}, and not {recount}"


def _jobs(crowd, site, expected):
    yield from (f"unfinished job: {job}" for job in site.unfinished())
    rows = site.sql("SELECT id, kind, error FROM jobs_job WHERE state = 'failed' ORDER BY id")
    failed = [(kind, error) for id, kind, error in rows if id not in site.earlier_failures]
    explained = all(error for _, error in failed)
    if [kind for kind, _ in failed] != list(expected.failed_jobs) or not explained:
        yield f"failed jobs: {failed}"
    for [name] in site.sql("SELECT name FROM runs_run WHERE state = 'working'"):
        yield f"unfinished run: {name}"


def _logs(crowd, site, expected):
    steps = "SELECT count(*) FROM logs_step s WHERE s.log_id = l.id"
    for [name] in site.sql(f"SELECT name FROM logs_log l WHERE step_count != ({steps})"):
        yield f"half stored: the log {name}"
    twins = "SELECT min(name) FROM logs_log GROUP BY project_id, content_hash HAVING count(*) > 1"
    yield from (f"imported twice: {name}" for [name] in site.sql(twins))


def _files(crowd, site, expected):
    exports = site.sql(
        "SELECT e.id, p.slug, e.file FROM releases_export e JOIN projects_member m "
        "ON m.id = e.member_id JOIN projects_project p ON p.id = m.project_id"
    )
    for id, slug, _ in exports:
        address = f"projects/{slug}/exports/{id}/"
        export, file = site.admin.get(address).json(), site.admin.get(f"{address}file/")
        if export["job"]["state"] != "done":
            whole = file.status_code == 409
        else:
            whole = file.is_success and file.content.count(b"\n") == export["contents"]["logs"]
        if not whole:
            yield f"half downloadable: the export {id}"

    folder = site.home / "files"
    released = dict(site.sql("SELECT path, sha256 FROM releases_releasefile WHERE path != ''"))
    for path, digest in released.items():
        file = folder / path
        if not file.exists() or hashlib.sha256(file.read_bytes()).hexdigest() != digest:
            yield f"half stored: the release's file {path}"
    named = {folder / path for path in [*released, *(file for _, _, file in exports)]}
    left = [*folder.glob("exports/**/*"), *folder.glob("releases/**/*")]
    left = [path for path in left if path.is_file() and path not in named]
    if expected.stray_files:
        for path in left:  # or the next test on this installation would be blamed for them
            path.unlink()
        return
    yield from (f"left behind: {path.name}" for path in [*left, *site.home.glob("writing-*")])


def _replies(crowd, site, expected):
    asked = Counter(request.prompt for request in site.model.requests)
    if (repeated := asked.total() - len(asked)) > expected.repeated_calls:
        yield f"paid twice: {repeated} calls, where {expected.repeated_calls} were in flight"
    stored = "SELECT count(*) FROM launching_reply r WHERE r.run_id = l.run_id"
    for [run] in site.sql(f"SELECT run_id FROM launching_launch l WHERE calls != ({stored})"):
        yield f"wrong count: the calls of the run {run}"


def _deadlocks(crowd, site, expected):
    """A retry covers one up, after it has held everyone for a second."""
    yield from (f"deadlock: {name}" for name in site.processes if "deadlock" in site.said(name))


def _json(value):
    return json.loads(value) if isinstance(value, str) else value
