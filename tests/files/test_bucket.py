"""The product in this process, with its files on a real S3 server."""

import errno
import hashlib
import io
import random
import threading
import tracemalloc
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from botocore.retries.standard import ExponentialBackoff
from django.core.exceptions import ImproperlyConfigured
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile

from annotate.jobs import running
from annotate.jobs.models import Job
from annotate.logs import filing, imports, originals
from annotate.operations import services as operations
from annotate.projects.models import Project, User
from annotate.site import storage
from attribution.formats import InputFile
from tests.buckets import KEY_ID, SECRET, stored_files
from tests.releasing import fetch, freeze
from tests.services import free_port
from tests.study import Study, a_file, a_log, lines, run_jobs


@pytest.fixture
def point(seaweed, folder, settings, monkeypatch):
    """Points the product at the bucket, or with changes at something else."""

    def point(url=None, key=None):
        env = seaweed.env(folder)
        monkeypatch.setenv("RASHOMON_S3_URL", url or env["RASHOMON_S3_URL"])
        monkeypatch.setenv("RASHOMON_S3_KEY", key or env["RASHOMON_S3_KEY"])
        settings.STORAGES = storage.storages(settings.HOME)

    monkeypatch.setattr(ExponentialBackoff, "delay_amount", lambda *arguments: 0)
    point()
    return point


@pytest.fixture
def study(db, point):
    return Study()


def nowhere():
    return f"http://127.0.0.1:{free_port()}/files"


class Breaking(io.BytesIO):
    def read(self, size=-1):
        if self.tell() > 9_000_000:
            raise OSError(errno.EIO, "Input/output error")
        return super().read(size)


def test_a_large_file_passes_in_bounded_memory_and_can_be_sought_in(point, tmp_path):
    block, path = random.Random(0).randbytes(1 << 20), tmp_path / "large"
    path.write_bytes(block * 64)
    default_storage.exists("warm")
    tracemalloc.start()
    try:
        with path.open("rb") as stream:
            copy = filing.read(filing.put("large", stream))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 32 << 20
    with copy:
        assert hashlib.file_digest(copy, "md5").digest() == hashlib.md5(block * 64).digest()
        copy.seek(-5, io.SEEK_END)
        assert copy.read() == block[-5:]


@pytest.mark.parametrize("in_bucket", [True, False])
def test_an_upload_that_breaks_leaves_nothing(study, settings, tmp_path, in_bucket):
    if not in_bucket:
        settings.MEDIA_ROOT = tmp_path
        local = {"BACKEND": "django.core.files.storage.FileSystemStorage"}
        settings.STORAGES = settings.STORAGES | {"default": local}
    broken = InputFile("broken", lambda: Breaking(bytes(20_000_000)), 20_000_000)
    with pytest.raises(OSError, match="Input/output"):
        originals.keep(study.project, [a_file("whole", "{}"), broken])
    run_jobs()
    assert stored_files() == set()


def test_nothing_is_overwritten_or_given_an_address(point):
    names = [filing.put("same", io.BytesIO(content)) for content in (b"first", b"")]
    assert [filing.read(name).read() for name in names] == [b"first", b""]
    with pytest.raises(NotImplementedError):
        default_storage.url("same")


@pytest.mark.parametrize("key", [f"{KEY_ID}:wrong{SECRET}", f"NOT{KEY_ID}:{SECRET}"])
def test_a_wrong_key_stops_the_start(point, seaweed, folder, key):
    storage.check_bucket()
    assert seaweed.keys(folder) == []
    point(key=key)
    with pytest.raises(ImproperlyConfigured, match="refused access") as refused:
        storage.check_bucket()
    assert KEY_ID not in str(refused.value) and SECRET not in str(refused.value)


def test_an_outage_does_not_stop_the_start(point, caplog):
    point(nowhere())
    storage.check_bucket()
    assert "does not answer" in caplog.text


@pytest.mark.parametrize(
    ("status", "body", "promised", "cause"),
    [
        (200, "half", 100, "does not answer"),
        (500, f"<Error><Code>{SECRET}</Code><Message>{KEY_ID}</Message></Error>", 0, "HTTP 500"),
        (404, "<Error><Code>NoSuchBucket</Code></Error>", 0, "no such bucket"),
    ],
)
def test_a_cut_or_refused_download_is_a_fault_in_our_own_words(
    point, status, body, promised, cause
):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(status)
            self.send_header("Content-Length", str(promised or len(body)))
            self.end_headers()
            self.wfile.write(body.encode())

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        point(f"http://127.0.0.1:{server.server_port}/files")
        with pytest.raises(filing.StorageFault, match=cause) as fault:
            filing.read("any")
        server.shutdown()
    assert KEY_ID not in str(fault.value) and SECRET not in str(fault.value)


def test_in_an_outage_an_import_is_tried_again_then_fails_and_can_be_retried(study, point, caplog):
    batch = imports.start_import(study.project, "logs", [a_file("a.jsonl", lines(a_log("one")))])
    point(nowhere())
    running.run(batch.job_id)
    assert Job.objects.get(pk=batch.job_id).state == "queued"
    run_jobs()
    job = Job.objects.get(pk=batch.job_id)
    assert (job.state, job.attempts, job.result) == ("failed", 3, None)
    assert "does not answer" in job.error
    assert not any(secret in job.error + caplog.text for secret in (KEY_ID, SECRET))
    point()
    operations.retry(User.objects.create_superuser("root"), job.pk)
    run_jobs()
    assert study.log("one")


def test_in_an_outage_uploads_and_downloads_say_so_and_labelling_goes_on(study, point):
    study.set(annotators_per_log=1)
    study.add_logs("one", "two")
    study.ann.label(1)
    freeze(study)
    frozen = fetch(study)
    point(nowhere())
    file = SimpleUploadedFile("a.jsonl", lines(a_log("three")).encode())
    replies = [
        study.admin.api.post("/api/v1/projects/study/imports/", {"files": file}),
        study.researcher.call("GET", "releases/v1/files/jsonl/"),
    ]
    assert {(r.status_code, r.json()["code"]) for r in replies} == {(503, "storage_unavailable")}
    assert study.project.imports.count() == 1
    study.bob.label(2)
    point()
    assert fetch(study) == frozen


def test_files_that_cannot_be_deleted_now_are_deleted_later(study, point, seaweed, folder):
    study.add_logs("one")
    point(nowhere())
    imports.undo_import(study.project.imports.get(), by=None)
    assert len(seaweed.keys(folder)) == 1
    point()
    run_jobs()
    assert seaweed.keys(folder) == []


def test_a_worker_on_another_bucket_fails_the_import_and_says_why(study, point, seaweed):
    batch = imports.start_import(study.project, "logs", [a_file("a.jsonl", lines(a_log("one")))])
    point(seaweed.env("other")["RASHOMON_S3_URL"])
    run_jobs()
    job = Job.objects.get(pk=batch.job_id)
    assert job.state == "failed" and "same RASHOMON_S3_URL" in job.error


def test_erasing_takes_files_that_no_row_names_and_no_other_projects(study, seaweed, folder):
    study.add_logs("one")
    originals.keep(study.project, [a_file("orphan", "{}")])
    filing.put(filing.new_name(study.project, "releases"), io.BytesIO(b"orphan"))
    other = study.admin.call("POST", "/projects/", name="Other").json()["slug"]
    project = Project.objects.get(slug=other)
    [kept] = originals.keep(project, [a_file("kept", "{}")])
    study.admin.call("DELETE", "?name=Study")
    run_jobs()
    assert seaweed.keys(folder) == [kept["path"]]
