import json
import threading
import tracemalloc
import zipfile
from datetime import UTC, datetime

import pytest
from allauth.socialaccount.models import SocialAccount
from django.apps import apps
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import connection, models
from django.utils import timezone

from annotate.backups import files, rows, schema
from annotate.jobs import running
from annotate.jobs.models import Heartbeat, Job
from annotate.jobs.services import enqueue
from annotate.labeling.models import Annotation, Mark, Submission
from annotate.launching.models import Launch, Reply, Training
from annotate.logs import imports
from annotate.logs.models import Import, Log, Step
from annotate.projects.models import Project, User
from annotate.refusals import Refusal
from annotate.runs.models import Run
from tests.buckets import Seaweed, stored_files
from tests.stored.filling import fill
from tests.stored.reading import contents
from tests.study import Study, a_file, a_log, lines, run_jobs


def test_every_row_and_file_comes_back_and_no_model_is_called_unasked(keeper):
    fill()
    assert {file.name for file in files.named(connection)} == stored_files()
    SocialAccount.objects.create(user=User.objects.get(username="ann"), provider="oidc", uid="1")
    default_storage.save("of-a-new-app/ünnamed", ContentFile(bytes(range(256))))
    Training.objects.create(run=Run.objects.get(name="Rules"), logs=[], weights=bytes(range(256)))
    Project.objects.update(created_at=datetime(1999, 1, 2, 3, 4, 5, 7, UTC))
    Job.objects.filter(state="done").update(progress=0.1 + 0.2, result={"big": 2**70, "a": None})
    Job.objects.filter(kind="releases.freeze").update(progress=float("inf"))
    Reply.objects.update(number=2**31 - 1)
    Launch.objects.update(input_tokens=2**62 + 1)
    gone = User.objects.create(username="gone").pk
    User.objects.filter(pk=gone).delete()
    unfinished = Run.objects.get(name="Unfinished")
    held = unfinished.shifts.get().job_id
    before = contents()

    keeper.round_trip()

    after = contents()
    changed = {
        (table, key)
        for table in before
        for key in before[table].keys() | after[table].keys()
        if before[table].get(key) != after[table].get(key)
    }
    assert changed == {
        ("jobs_job", str(held)),
        ("runs_run", str(unfinished.pk)),
        ("launching_launch", str(unfinished.pk)),
        *(("launching_shift", key) for key in before["launching_shift"]),
    }
    unfinished.refresh_from_db()
    assert unfinished.state == "stopped" and "restored from a backup" in unfinished.trouble
    assert User.objects.create(username="new").pk == gone + 1
    assert keeper.path.stat().st_mode & 0o777 == 0o600
    assert len(keeper.warnings) == 1
    Job.objects.filter(kind="tracing.drop_spans", state="queued").delete()  # it queues itself again
    run_jobs()
    assert not unfinished.replies.exists()
    assert Job.objects.filter(kind="releases.export", state="done").count() == 2


def test_the_backup_knows_every_table_and_file_column(keeper):
    every = apps.get_models(include_auto_created=True)
    assert keeper.back_up().tables.keys() == {model._meta.db_table for model in every}
    fields = [field for model in every for field in model._meta.fields]
    holders = {str(field) for field in fields if isinstance(field, models.FileField)}
    assert holders <= {"releases.Export.file"}, "Teach annotate.backups.files.named the new one."


def test_a_job_that_was_running_starts_again_with_all_its_attempts(keeper):
    study, now = Study(), timezone.now()
    batch = imports.start_import(study.project, "logs", [a_file("a.jsonl", lines(a_log("one")))])
    Job.objects.update(state="running", attempts=3, leased_until=now + running.LEASE)
    Heartbeat.objects.create(id="ab" * 16, duties=["quick"], started_at=now, seen_at=now)
    keeper.round_trip()
    assert Job.objects.values_list("state", "attempts").get(pk=batch.job_id) == ("queued", 2)
    assert not Heartbeat.objects.exists()
    run_jobs()
    assert Log.objects.get().name == "one"


def test_saves_go_on_during_a_backup_and_it_holds_one_moment(keeper, monkeypatch):
    study = Study()
    study.add_logs(*(f"log{number}" for number in range(8)))
    study.ann.label(1)
    before, select, labelled = contents(), rows.select, []

    def label():
        labelled.append(study.bob.label(2, 3))
        connection.close()

    def select_after_a_submission(database, table, names):
        if table.startswith(("labeling_", "logs_log")) and len(labelled) < 8:
            thread = threading.Thread(target=label)
            thread.start()
            thread.join()
        return select(database, table, names)

    monkeypatch.setattr(rows, "select", select_after_a_submission)
    keeper.back_up()
    assert len(labelled) >= 6 and Submission.objects.count() == 1 + len(labelled)
    keeper.empty()
    keeper.restore()
    assert contents() == before
    assert (Annotation.objects.count(), Mark.objects.count()) == (1, 1)


def test_files_that_come_and_go_meanwhile_leave_it_consistent(keeper, monkeypatch):
    study = Study()
    for name in "abc":
        study.add_logs(name)
    copy, copied = files.copy, []

    def copy_amid_changes(name, writer):
        copy(name, writer)
        copied.append(name)
        if len(copied) == 1:  # one that is copied goes, and one that is not yet
            batches = sorted(Import.objects.all(), key=lambda batch: batch.files[0]["path"])
            for batch in batches[:2]:
                imports.undo_import(batch, by=None)
            study.add_logs("late")

    monkeypatch.setattr(files, "copy", copy_amid_changes)
    keeper.back_up()
    before = contents()
    keeper.empty()
    keeper.restore()
    assert contents() == before and len(before["files"]) == 2
    assert len(copied) == len(set(copied)) and keeper.warnings == []


def test_a_file_that_was_lost_before_is_reported_and_stops_nothing(keeper):
    study = Study()
    study.add_logs("lost")
    default_storage.delete(path := Import.objects.get().files[0]["path"])
    study.load("logs", a_file("a.jsonl", lines(a_log("masked"))), mask_credentials=True)
    assert keeper.back_up().files == {}
    assert keeper.warnings == [f"The stored file {path} is missing, here and so in the backup."]
    keeper.empty()
    keeper.restore()
    assert keeper.warnings[-1].startswith(f"The stored file {path} was missing")


def test_files_move_into_a_bucket_and_out_of_it(keeper, settings, monkeypatch):
    from annotate.site.storage import storages

    Study().add_logs("one")
    before, on_disk = contents(), settings.STORAGES
    keeper.back_up()
    keeper.empty()
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    with Seaweed() as server:
        for name, value in server.env("kept").items():
            monkeypatch.setenv(name, value)
        settings.STORAGES = storages(keeper.home)
        keeper.restore()
        assert server.keys("kept") == list(before["files"])
        keeper.empty()
        with pytest.raises(Refusal, match="another installation may be using them"):
            keeper.restore()
        keeper.restore(take_over=True)
        keeper.path.unlink()
        keeper.back_up()
    settings.STORAGES = on_disk
    keeper.empty()
    keeper.restore()
    assert contents() == before


def test_memory_does_not_grow_with_a_table_or_a_file(keeper):
    Study().add_logs(a_log("long", steps=300))
    Step.objects.update(content="x" * 100_000)
    default_storage.save("large", ContentFile(b"y" * 30_000_000))
    tracemalloc.start()
    try:
        keeper.round_trip()
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 15_000_000
    assert default_storage.size("large") == 30_000_000 and Step.objects.count() == 300


def test_another_program_s_table_and_the_operator_s_key_are_left_out(keeper, settings):
    enqueue("gold.catch_up", project_id=1)
    settings.SECRET_KEY = "set by the operator"
    with connection.cursor() as cursor:
        cursor.execute("CREATE TABLE notes (line text)")
        try:
            cursor.execute("INSERT INTO notes VALUES ('theirs')")
            assert not schema.holds_data(connection)
            keeper.back_up()
        finally:
            cursor.execute("DROP TABLE notes")
    with zipfile.ZipFile(keeper.path) as packed:
        assert not {"secret_key", "tables/notes.jsonl"} & set(packed.namelist())
    assert keeper.warnings == ["The table notes is not Rashomon's, and is left out."]


@pytest.mark.parametrize(
    ("text", "fit"),
    [("a\0b", "a\ufffdb"), ("\ud83d", "\ufffd"), ("\udc00🙂", "\ufffd🙂"), ("\\u0000", "\\u0000")],
)
def test_only_what_jsonb_refuses_is_replaced(text, fit):
    assert json.loads(rows._fit(json.dumps({text: [text]}), True)) == {fit: [fit]}
