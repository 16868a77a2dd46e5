"""In a large project, jobs make the totals, and pages date them."""

import re
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from annotate.agreement import log_sets, views
from annotate.jobs import registry
from annotate.jobs.models import Job, JobState
from annotate.labeling import steering
from annotate.logs import census
from annotate.oversight import dashboard
from annotate.projects import members
from tests.study import run_jobs

AT = "/projects/study/"


@pytest.fixture
def wait(monkeypatch):
    """Every project is large, and the clock moves only when told to."""
    now = [timezone.now()]
    monkeypatch.setattr(census, "LARGE", 0)
    monkeypatch.setattr(timezone, "now", lambda: now[0])
    return lambda seconds: now.append(now.pop() + timedelta(seconds=seconds))


def queued():
    return Job.objects.filter(state=JobState.QUEUED)


def test_the_dashboard_is_dated_and_follows(study, add_logs, work, wait):
    add_logs(2)
    first = study.admin.call("GET", "dashboard/").json()
    assert not first["cached"]
    assert study.admin.counted("dashboard/").json() == first | {"cached": True}
    date = f"As of {timezone.now().day} {timezone.now():%b %Y, %H:%M:%S} UTC"
    work(study.ann)
    wait(60)
    page = study.admin.pages.get(f"{AT}dashboard/").text
    assert (date in page, " data-live" in page, "0 of 6 annotations" in page) == (True,) * 3
    assert study.admin.call("GET", "dashboard/").json()["stale"]
    run_jobs()
    page = study.admin.pages.get(f"{AT}dashboard/").text
    assert (date in page, " data-live" in page, "1 of 6 annotations" in page) == (0, 0, 1)
    assert "As of" in page


def test_what_an_admin_changes_is_counted_without_waiting_for_the_clock(study, add_logs, wait):
    add_logs(1)
    for change in (
        lambda: add_logs(1),
        lambda: study.set(annotators_per_log=2),
        lambda: study.join("latecomer", "annotator"),
    ):
        assert not study.admin.counted("dashboard/").json()["stale"]
        assert not study.admin.counted("annotators/").json()["results"][0]["stale"]
        change()
        assert study.admin.call("GET", "dashboard/").json()["stale"]
        assert study.admin.call("GET", "annotators/").json()["results"][0]["stale"]
        assert "out of date" in study.admin.pages.get(f"{AT}dashboard/annotators/").text


def test_a_count_that_fails_is_said_to(study, add_logs, wait, monkeypatch):
    add_logs(1)
    study.admin.counted("dashboard/").json()
    wait(60)
    monkeypatch.setattr(dashboard, "pace_of", None)
    assert study.admin.counted("dashboard/").json()["error"]
    page = study.admin.pages.get(f"{AT}dashboard/").text
    assert "could not be counted again" in page and " data-live" not in page


def test_a_long_count_rests_three_times_as_long(study, add_logs, wait, monkeypatch):
    add_logs(1)
    count = dashboard.count
    study.admin.call("GET", "dashboard/")
    monkeypatch.setattr(dashboard, "count", lambda project: wait(100) or count(project))
    Job.objects.update(created_at=timezone.now())
    run_jobs()
    wait(59)
    assert not study.admin.call("GET", "dashboard/").json()["stale"]
    wait(11)
    assert study.admin.call("GET", "dashboard/").json()["stale"]
    assert queued().get().due_at == timezone.now() + timedelta(seconds=230)


def test_nobody_gets_totals_that_were_counted_for_other_eyes(study, add_logs, work, wait):
    add_logs(1)
    work(study.ann, 1, 2)
    second = study.join("second", "admin", screened=False)

    def ann(viewer):
        both = viewer.call("GET", "annotators/").json(), viewer.counted("annotators/").json()
        found, later = (p for a in both for p in a["results"] if p["id"] == study.ann.member.pk)
        assert later == found | {"cached": True, "stale": False}
        return found["name"], found["trial_seconds"], found["marks_per_log"], found["cap"]

    assert ann(second) == ("ann", 0, 2, None)
    assert "As of" in second.pages.get(f"{AT}dashboard/annotators/").text
    assert ann(study.join("lead", "admin")) == ("ann", 0, None, None)
    members.change_member(study.ann.member, by=None, cap=7)
    assert ann(second) == ("ann", 0, 2, 7)
    members.change_member(second.member, by=None, role="reviewer")
    assert ann(second) == (None, None, 2, 7)
    study.project.members.filter(name="second").update(screening="waived")
    assert ann(second) == (None, None, None, 7)


def test_agreement_is_counted_for_a_reader_and_away_from_the_consensus(example, wait):
    example.ann.label(1)
    example.bob.label(1)
    run_jobs()
    found = example.researcher.call("GET", "agreement/").json()
    assert (found["logs"], found["stale"]) == (1, True)
    assert registry.kind(queued().get().kind).queue is registry.Queue.BULK
    found = example.researcher.counted("agreement/").json()
    assert (found["logs"], found["stale"]) == (2, False)


@pytest.mark.parametrize(
    "path", ["logs/?state=new", "dashboard/", "dashboard/annotators/", "results/", "leaderboard/"]
)
def test_no_page_totals_the_logs_or_annotations(example, wait, path):
    example.admin.pages.get(AT + path)
    run_jobs()
    with CaptureQueriesContext(connection) as asked:
        assert example.admin.pages.get(AT + path).status_code == 200
    totals = re.compile(r'(COUNT|SUM)\(.* FROM "(logs_log|labeling_annotation)"')
    assert not [q["sql"] for q in asked if totals.search(q["sql"]) and "left_out" not in q["sql"]]


def test_skipped_logs_come_in_pages(study, monkeypatch):
    monkeypatch.setattr(views, "_SKIPPED_SHOWN", 2)
    study.add_logs("a", "b", "c")
    for person in (study.ann, study.bob) * 3:
        person.call("POST", f"{person.claim()}skip/", reason="Not my field")
    first = study.admin.pages.get(f"{AT}results/")
    [more] = re.findall(r'href="(\?skipped_after=\d+)#', first.text)
    second = study.admin.pages.get(f"{AT}results/{more}")
    names = [[name for _, name in page.context["skipped"]] for page in (first, second)]
    assert names == [["a", "b"], ["c"]] and "More skipped" not in second.text


def test_a_packed_set_holds_just_its_logs():
    log_ids = {1, 1023, 1024, 2050, 2**40}
    packed = log_sets.pack(log_ids)
    assert {n for n in (*range(4000), 2**40, 2**40 + 1) if log_sets.holds(packed, n)} == log_ids


def test_who_is_left_out_is_said_as_of_the_figures(study, wait):
    study.add_logs("one")
    for person, step in [(study.ann, 1), (study.bob, 1), (study.cy, 5)]:
        person.label(step)
    assert study.researcher.call("GET", "agreement/").status_code == 202  # and no zeros

    def said(agreement):
        return agreement["alpha"]["value"] == 1, agreement["left_out_annotators"]

    assert said(study.researcher.counted("agreement/").json()) == (False, {})
    steering.leave_out(study.admin.member, study.cy.member, True, "Careless")
    assert said(study.researcher.call("GET", "agreement/").json()) == (False, {})
    assert said(study.researcher.counted("agreement/").json()) == (True, {"A06": 1})
