import json
from datetime import timedelta

import pytest
from django.core.files.storage import default_storage
from django.utils import timezone

from annotate.gold import merge_runs, remerging
from annotate.jobs.models import Job
from annotate.jobs.services import enqueue
from annotate.logs import imports, originals
from annotate.operations import services
from annotate.projects.models import Event, Project
from annotate.runs import bringing, ensembles
from annotate.runs import services as runs
from annotate.runs.models import Report
from annotate.tracing.models import Trace
from tests import tracing
from tests.failing import fail, site_admin
from tests.launching import control, launch, offer
from tests.releasing import CREDITS, freeze, released
from tests.runs import a_sample, add_run
from tests.scripted_model import ScriptedModel, blaming, valid_merge
from tests.study import a_file, a_log, at_once, lines, run_jobs


def retry(root, job):
    for _ in range(2):
        reply = root.call("POST", f"/jobs/{job.pk}/retry/")
        assert reply.status_code == 204, reply.content
    assert Event.objects.filter(text__startswith=f"Retried the failed job {job.pk} ").count() == 1
    run_jobs()
    assert not Job.objects.filter(state="failed").exists()


def refusal(root, job):
    reply = root.call("POST", f"/jobs/{job.pk}/retry/")
    assert (reply.status_code, Job.objects.get(pk=job.pk).state) == (409, "failed")
    return reply.json()["detail"]


def start_import(study, **options):
    file = a_file("a.jsonl", lines(a_log("new")))
    return imports.start_import(study.project, "logs", [file], **options)


def bring(study):
    file = a_file("mine.jsonl", lines({"log": "one", "steps": [{"step": 5}]}))
    return bringing.bring(study.project, [file], by=None)


def start_release(study):
    study.researcher.call("PATCH", "credits/", **CREDITS)
    study.researcher.call("POST", "releases/", name="v1")


@pytest.fixture
def model(settings):
    with ScriptedModel() as server:
        yield server


def test_a_preview_and_its_import(study, root):
    batch = start_import(study, preview=True)
    retry(root, fail("logs.preview"))
    imports.go_on(batch)
    retry(root, fail("releases.import"))
    batch.refresh_from_db()
    assert imports.report_of(batch).imported == study.project.logs.count() == 1


def test_an_import_that_was_undone_or_has_lost_its_files(study, root):
    batch = start_import(study)
    job = fail("releases.import")
    originals.discard(batch.files)
    root.call("POST", f"/jobs/{job.pk}/retry/")
    run_jobs()
    assert "stored file is missing" in root.call("GET", f"/jobs/{job.pk}/").json()["error"]
    batch.refresh_from_db()
    imports.undo_import(batch, by=None)
    assert "deleted" in refusal(root, job)


def test_an_old_sheet_cannot_replace_newer_labels(study, root):
    study.add_logs("one")
    sheet = a_file("old.csv", "log,annotator,step,category,reason\none,Zed,1,,Old\n")
    imports.start_import(study.project, "labels", [sheet], replace=True)
    job = fail("releases.import")
    assert "have come since" in refusal(root, job)


def test_a_masked_import_that_fails_keeps_no_credentials(study, root):
    path = start_import(study, mask_credentials=True).files[0]["path"]
    assert default_storage.exists(path)
    job = fail("releases.import")
    run_jobs()
    assert not default_storage.exists(path)
    assert "Upload them again" in refusal(root, job)


def test_an_export(example, root):
    export = example.researcher.call("POST", "exports/").json()["id"]
    retry(root, fail("releases.export"))
    file = example.researcher.call("GET", f"exports/{export}/file/")
    assert json.loads(file.getvalue())["id"] == "one"


def test_a_release(example, root):
    start_release(example)
    retry(root, fail("releases.freeze"))
    assert [log["id"] for log in released(example)] == ["one"]


def test_a_release_whose_name_was_used_again(example, root):
    start_release(example)
    job = fail("releases.freeze")
    freeze(example)
    assert "replaced" in refusal(root, job)


def test_a_brought_run_that_its_hook_marked_failed(example, root):
    run = bring(example)
    job = fail("runs.read")
    run.refresh_from_db()
    assert run.state == "failed"
    retry(root, job)
    run.refresh_from_db()
    assert (run.state, run.trouble, run.samples.count()) == ("ready", "", 1)


def test_a_run_that_was_read_again_is_left_alone(example, root):
    run = bring(example)
    job = fail("runs.read")
    bringing.read_again(run, example.admin.member, "")
    run_jobs()
    assert "later job" in refusal(root, job)


def test_an_ensemble_unless_a_part_has_gone(example, root):
    parts = [add_run(example, a_sample("one", 5), name=name) for name in "ab"]
    run = ensembles.pool(example.project, parts, name="Both", by=None)
    retry(root, fail("runs.pool"))
    assert run.samples.count() == 2
    ensembles.pool(example.project, parts, name="Again", by=None)
    job = fail("runs.pool")
    runs.delete(parts[0], None)
    assert "Pool them again" in refusal(root, job)


def test_a_report(example, root):
    add_run(example, a_sample("one", 5))
    example.researcher.call("GET", "leaderboard/")
    job = fail("runs.report")
    retry(root, job)
    report = Report.objects.get(job=job)
    assert report.content and report.made_from == report.wanted


def test_merges(example, root, model, settings):
    settings.MERGE_MODEL, settings.MERGE_BASE_URL = "openai:scripted", model.url
    model.default = valid_merge
    merge_runs.start(example.project)
    retry(root, fail("gold.merge_project"))
    progress = merge_runs.progress_of(example.project)
    assert (progress.state, progress.merged) == ("done", 3)
    remerging.request(example.reviewer.member, example.log("one"), 5)
    retry(root, fail("gold.merge_again"))
    assert len(model.requests) == 4


def test_a_merge_that_was_resumed_on_its_page(example, root, model, settings):
    settings.MERGE_MODEL, settings.MERGE_BASE_URL = "openai:scripted", model.url
    merge_runs.start(example.project)
    job = fail("gold.merge_project")
    merge_runs.start(example.project)
    assert "later job" in refusal(root, job)


def test_a_model_run_is_resumed_on_its_page(example, root, model, settings):
    model.default = blaming(2)
    offer(settings, model)
    run = launch(example)
    job = fail("launching.shift")
    assert "Resume the run" in refusal(root, job)
    assert root.call("GET", f"/jobs/{job.pk}/").json()["url"] == run.get_absolute_url()
    assert control(example, run, "resume").status_code < 300


def test_a_trace_that_its_hook_refused(study, root):
    tracing.Sender(study).send(tracing.root(), tracing.chat(2))
    Trace.objects.update(last_span_at=timezone.now() - timedelta(hours=1))
    enqueued = Job.objects.get(kind="tracing.gather")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("annotate.tracing.retention.schedule", lambda project_id: None)
        job = fail("tracing.gather")
        assert (job, Trace.objects.get().state) == (enqueued, "refused")
        retry(root, job)
    assert (Trace.objects.get().state, study.project.logs.count()) == ("logged", 1)


def test_only_erasing_is_retried_in_a_deleted_project(study, root):
    start_import(study)
    stranded = fail("releases.import")
    study.admin.call("DELETE", "?name=Study")
    job = fail("oversight.erase_project")
    assert "project has been deleted" in refusal(root, stranded)
    retry(root, job)
    assert not Project.objects.exists()


def test_an_archived_project_is_not_changed(study, root):
    start_import(study)
    job = fail("releases.import")
    assert study.admin.call("PATCH", "", state="archived").status_code == 200
    assert "archived" in refusal(root, job)


def test_no_reset_link_is_sent_unasked(study, root):
    enqueue("accounts.mail_reset", user_ids=[study.ann.user.pk])
    assert "ask again" in refusal(root, fail("accounts.mail_reset"))


def test_of_two_presses_at_once_one_counts(shared_study):
    user = site_admin(shared_study).user
    start_import(shared_study)
    job = fail("releases.import")
    assert sorted(at_once(*[lambda: services.retry(user, job.pk)] * 2)) == [False, True]
