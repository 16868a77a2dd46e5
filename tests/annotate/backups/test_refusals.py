import errno
import hashlib
import json
import random
import zipfile

import pytest
from click.testing import CliRunner
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import connection
from filelock import FileLock

from annotate.backups import archive, placing, schema
from annotate.logs.models import Step
from annotate.projects.models import Project
from annotate.refusals import Refusal
from annotate.site import startup
from annotate.site.cli import main
from annotate.site.home import home
from tests.stored.reading import contents
from tests.study import Study


@pytest.fixture
def emptied(keeper):
    """With a backup of a small study beside it."""
    study = Study()
    study.add_logs("one")
    study.ann.label(1)
    keeper.before = contents()
    keeper.back_up()
    keeper.empty()
    (keeper.home / "secret_key").write_text("the key of the new installation")
    keeper.sound = keeper.path.read_bytes()
    return keeper


def rewrite(keeper, change, *, checksums=True):
    """`change` gets the manifest and the other members of the sound backup."""
    keeper.path.write_bytes(keeper.sound)
    with zipfile.ZipFile(keeper.path) as packed:
        members = {name: packed.read(name) for name in packed.namelist()[1:]}
    manifest = json.loads(members.pop("manifest.json"))
    change(manifest, members)
    if checksums:
        manifest["checksums"] = {k: hashlib.sha256(v).hexdigest() for k, v in members.items()}
    with zipfile.ZipFile(keeper.path, "w") as packed:
        whole = {"rashomon-backup": b"", **members, "manifest.json": json.dumps(manifest)}
        for name, content in whole.items():
            packed.writestr(name, content)


def cell(table, column, value):
    def change(manifest, members):
        first, *rest = members[f"tables/{table}.jsonl"].splitlines(keepends=True)
        row = dict(zip(manifest["tables"][table]["columns"], json.loads(first), strict=True))
        line = json.dumps(list((row | {column: value}).values())) + "\n"
        members[f"tables/{table}.jsonl"] = b"".join([line.encode(), *rest])

    return change


def refused(keeper, message):
    def state():
        kept = {path: path.read_bytes() for path in keeper.home.rglob("*") if path.is_file()}
        return contents(), schema.applied(connection), kept

    before = state()
    with pytest.raises((Refusal, OSError), match=message):
        keeper.restore()
    assert state() == before


def test_a_bad_archive_is_refused_and_changes_nothing(emptied):
    steps = "tables/logs_step.jsonl"
    for change, message in [
        (lambda m, files: m.update(version=2), "newer version.*format is 2"),
        (lambda m, files: m["migrations"].append(["logs", "9999_x"]), "newer.*logs.9999_x"),
        (lambda m, files: m["migrations"].append(["new", "0001"]), "newer.*new.0001"),
        (lambda m, files: m["migrations"].remove(["logs", "0001_first"]), "has a gap"),
        (lambda m, files: m.pop("tables"), "damaged"),
        (lambda m, files: files.pop(steps), "lacks 'tables/logs_step"),
        (lambda m, files: files.update({"files/../../outside": b""}), "unsafe path"),
        (lambda m, files: files.update({"/outside": b""}), "unsafe path"),
        (lambda m, files: files.update({"files/..\\outside": b""}), "unsafe path"),
        (lambda m, files: files.update({"rashomon.sqlite3": b""}), "does not belong"),
        (lambda m, files: files.update({steps: b""}), "logs_step should have 9 rows"),
        (lambda m, files: files.update({steps: b"[1]\n"}), "row of logs_step cannot be read"),
        (lambda m, files: m["tables"]["logs_step"]["columns"].update(x="text"), "columns of"),
        (cell("logs_step", "log_id", 10**6), "refers to one that it lacks"),
        (cell("logs_step", "content", None), "logs_step.* cannot be stored"),
    ]:
        rewrite(emptied, change)
        refused(emptied, message)
    rewrite(emptied, lambda m, files: files.update({steps: b""}), checksums=False)
    refused(emptied, "logs_step.jsonl does not match its checksum")
    emptied.path.write_bytes(emptied.sound[:-40])
    refused(emptied, "damaged or cut short")
    zipfile.ZipFile(emptied.path, "w").close()
    refused(emptied, "not a Rashomon backup")
    emptied.path.write_text("notes")
    refused(emptied, "not a Rashomon backup")


def test_a_changed_byte_is_refused_or_is_of_no_account(emptied):
    with archive.verified(emptied.path) as sound:
        manifest = sound.manifest
    chance, refusals = random.Random(0), 0
    for _ in range(150):
        damaged = bytearray(emptied.sound)
        damaged[chance.randrange(len(damaged))] ^= 1 << chance.randrange(8)
        emptied.path.write_bytes(damaged)
        try:
            with archive.verified(emptied.path) as backup:
                assert backup.manifest == manifest
        except Refusal:
            refusals += 1
    assert refusals > 50


def test_text_that_postgresql_cannot_hold_is_replaced_aloud_or_refused(emptied):
    on_postgresql = connection.vendor == "postgresql"
    if on_postgresql:
        rewrite(emptied, cell("projects_project", "name", "x" * 121))
        refused(emptied, "projects_project, line 1, column name cannot be stored: value too long")
    rewrite(emptied, cell("logs_step", "content", "a\0b"))
    emptied.restore()
    assert Step.objects.filter(content="a\ufffdb" if on_postgresql else "a\0b").count() == 1
    said = [each for each in emptied.warnings if "logs_step, line 1, column content" in each]
    assert len(said) == on_postgresql


def test_a_fault_at_the_very_end_undoes_everything(emptied, monkeypatch):
    place = placing.place_secret_key

    def fill_the_disk(*arguments):
        place(*arguments)
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(placing, "place_secret_key", fill_the_disk)
    refused(emptied, "No space left")


def test_only_an_empty_installation_will_do_but_its_own_files_may_be_there(emptied):
    default_storage.save("other", ContentFile(b"other"))
    refused(emptied, "not empty: its stored file 'other'")
    default_storage.delete("other")
    (name,) = emptied.before["files"]
    default_storage.save(name, ContentFile(b"other"))
    refused(emptied, "not empty: its stored file")
    default_storage.delete(name)
    default_storage.save(name, ContentFile(b'{"id'))  # as a restore that was killed leaves it
    refused(emptied, "add --take-over-files")
    emptied.restore(take_over=True)
    assert contents() == emptied.before
    refused(emptied, "not empty, and a restore replaces nothing")


def test_single_sign_on_is_needed_only_if_its_tables_have_rows(emptied):
    from annotate.backups.restoring import _contents

    loader = schema.MigrationLoader(None)
    loader.migrated_apps -= {"account", "socialaccount"}
    with archive.verified(emptied.path) as backup:
        state, tables = _contents(backup, loader)
        assert "account" not in dict(state) and "account_emailaddress" not in tables
        assert "accounts" in dict(state) and "accounts_token" in tables
        backup.manifest.tables["account_emailaddress"].rows = 1
        with pytest.raises(Refusal, match="RASHOMON_OIDC_ISSUER"):
            _contents(backup, loader)


def test_a_restore_beside_a_running_server_is_refused(emptied, monkeypatch):
    monkeypatch.setattr(startup, "configure", lambda: None)
    monkeypatch.setattr("signal.signal", lambda *arguments: None)
    with FileLock(home() / "server.lock"):
        done = CliRunner().invoke(main, ["restore", str(emptied.path)])
    assert done.exit_code == 1 and "A server is already running" in done.stderr
    assert not Project.objects.exists()


def test_a_backup_replaces_no_file_and_leaves_no_part_of_itself(keeper, monkeypatch):
    keeper.path.write_text("precious")
    with pytest.raises(Refusal, match="exists already"):
        keeper.back_up()
    keeper.path.unlink()
    with pytest.raises(Refusal, match="exists already"), archive.creating(keeper.path):
        keeper.path.write_text("came meanwhile")
    assert keeper.path.read_text() == "came meanwhile"
    keeper.path.unlink()

    def full(handle):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(Refusal, match="could not be made: No space left"):
        keeper.back_up()
    assert list(keeper.path.parent.iterdir()) == [keeper.home]
