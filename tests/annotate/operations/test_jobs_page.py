from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from annotate.jobs import housekeeping, registry
from annotate.jobs.models import Job
from annotate.jobs.services import enqueue
from annotate.operations.kinds import KINDS
from annotate.projects.models import Event


def failed(kind, error="It broke.", **arguments):
    job = enqueue(kind, **arguments)
    Job.objects.filter(pk=job.pk).update(state="failed", error=error, finished_at=timezone.now())
    return job


def test_every_kind_has_words():
    assert set(KINDS) == {name for queue in registry.Queue for name in registry.names_on(queue)}


def test_it_says_what_failed_where_and_why_and_the_menu_counts_it(study, root):
    assert "No failure needs you" in root.pages.get("/jobs/").text
    failed("gold.catch_up", "<b>Full</b>", project_id=study.project.pk)
    failed("of.another_version")
    page = root.pages.get("/jobs/").text
    for words in ("Update the consensus", "Study", "&lt;b&gt;Full", "This version of Rashomon"):
        assert words in page
    assert "2 failed" in root.pages.get("/").text
    assert "/jobs/" not in study.admin.pages.get("/").text


def test_it_shows_no_argument_log_step_or_secret(example, root):
    log = example.log("unread")
    failed("gold.merge", "The texts of step 7 are too long.", log_id=log.pk)
    failed("accounts.mail_reset", "smtp://me:HUSH@mail.example.org refused.", user_ids=[987654321])
    for text in (root.pages.get("/jobs/").text, root.call("GET", "/jobs/").text):
        assert "withheld" in text and "mail.example.org" in text
        assert not any(s in text for s in ("unread", "step 7", "HUSH", "987654321", "/logs/"))


@pytest.mark.parametrize("address", ["/jobs/", "/api/v1/jobs/"])
def test_more_jobs_take_no_more_queries(example, root, address):
    def add_and_count(number):
        for _ in range(number):
            failed("gold.refresh", log_ids=[example.log("one").pk])
            failed("releases.import", import_id=example.project.imports.get().pk)
        with CaptureQueriesContext(connection) as queries:
            assert root.pages.get(address, {"state": "failed"}).status_code == 200
        return len(queries)

    assert add_and_count(1) == add_and_count(30)
    assert "51–62 of 62" in root.pages.get("/jobs/?page=2").text


def test_the_buttons_take_several_and_may_be_pressed_twice(study, root):
    jobs = [failed("gold.catch_up", project_id=study.project.pk), failed("of.another_version")]
    both = " ".join(str(job.pk) for job in jobs)
    page = root.pages.post("/jobs/", {"retry": both}, follow=True).text
    assert "1 job queued again" in page and f"Job {jobs[1].pk} was not retried" in page
    assert "1 job dismissed" in root.pages.post("/jobs/", {"dismiss": both}, follow=True).text
    assert "done already" in root.pages.post("/jobs/", {"dismiss": both}, follow=True).text
    assert Event.objects.filter(text__contains="the failed job").count() == 2
    assert " failed</span>" not in root.pages.get("/").text
    [shown] = root.call("GET", "/jobs/?state=dismissed").json()["results"]
    assert (shown["id"], shown["state"], shown["dismissed"]) == (jobs[1].pk, "failed", True)


def test_a_dismissed_job_is_tidied_away_like_any_other(root):
    job = failed("of.another_version")
    root.call("POST", f"/jobs/{job.pk}/dismiss/")
    Job.objects.update(finished_at=timezone.now() - timedelta(days=100))
    housekeeping.tidy()
    assert not Job.objects.exists()


def test_bad_input_is_refused(root):
    assert root.pages.post("/jobs/", {"retry": "1; 2"}).status_code == 400
    assert root.call("GET", "/jobs/?state=lost").status_code == 400
    assert root.call("POST", f"/jobs/{10**30}/retry/").status_code == 404
