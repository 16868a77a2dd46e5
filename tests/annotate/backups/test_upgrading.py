import shutil
import sys
import zipfile
from pathlib import Path

import pytest
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from annotate.backups import schema, upgrading
from annotate.jobs import heartbeats
from annotate.projects.models import Project
from annotate.refusals import Refusal
from annotate.rules import migrations
from annotate.site import startup
from annotate.site.home import no_other_server

embedded = pytest.mark.skipif(connection.vendor != "sqlite", reason="Only SQLite backs itself up")

LATER = """
from django.db import migrations, models


def shout(apps, editor):
    for project in apps.get_model("projects", "Project").objects.all():
        apps.get_model("rules", "Shout").objects.create(project=project, text=project.name.upper())


class Migration(migrations.Migration):
    dependencies = [{last!r}]
    operations = [
        migrations.CreateModel(
            "Shout",
            [
                ("project", models.OneToOneField("projects.Project", models.CASCADE)),
                ("text", models.TextField(primary_key=True)),
            ],
        ),
        migrations.RunPython(shout, migrations.RunPython.noop),
    ]
"""


@pytest.fixture
def later_version(keeper, tmp_path, settings, monkeypatch):
    """Calling it gives this version one more migration."""
    (last,) = MigrationLoader(None).graph.leaf_nodes("rules")
    shutil.copytree(Path(migrations.__file__).parent, tmp_path / "later_rules")
    (tmp_path / "later_rules" / "9999_later.py").write_text(LATER.format(last=last))
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(startup, "configure", lambda: None)
    yield lambda: setattr(settings, "MIGRATION_MODULES", {"rules": "later_rules"})
    MigrationExecutor(connection).migrate([last])
    for name in [name for name in sys.modules if name.startswith("later_rules")]:
        del sys.modules[name]


def shouts():
    with connection.cursor() as cursor:
        cursor.execute("SELECT text FROM rules_shout")
        return [text for (text,) in cursor.fetchall()]


def test_a_later_version_loads_a_backup_as_it_was_and_then_migrates_it(keeper, later_version):
    Project.objects.create(name="Ferries", slug="ferries")
    keeper.back_up()
    keeper.empty()
    later_version()
    startup.start()
    assert not (keeper.home / "backups").exists()  # there was nothing to keep
    keeper.restore()
    assert shouts() == ["FERRIES"]


@embedded
def test_nothing_is_migrated_until_a_backup_is_made(keeper, later_version, capsys):
    Project.objects.create(name="Ferries", slug="ferries")
    before = schema.applied(connection)
    later_version()
    (keeper.home / "backups").write_text("in the way")
    with pytest.raises(Refusal, match="backup that comes first failed"):
        startup.start()
    assert schema.applied(connection) == before
    (keeper.home / "backups").unlink()
    startup.start()
    startup.start()
    (made,) = (keeper.home / "backups").iterdir()
    assert f"The backup is {made}" in capsys.readouterr().err
    with zipfile.ZipFile(made) as packed:
        assert b"Ferries" in packed.read("tables/projects_project.jsonl")
        assert b"9999_later" not in packed.read("manifest.json")
    assert shouts() == ["FERRIES"]


@pytest.mark.parametrize("running", [no_other_server, heartbeats.beating])
def test_nothing_is_migrated_under_a_running_process(keeper, later_version, running):
    before = schema.applied(connection)
    later_version()
    with running(), pytest.raises(Refusal, match="first stop every server"):
        startup.start()
    assert schema.applied(connection) == before
    startup.start()
    assert shouts() == []


@embedded
def test_three_are_kept_and_a_migration_that_keeps_failing_pushes_none_out(keeper):
    folder = keeper.home / "backups"
    folder.mkdir()
    old = [folder / f"before-migration-2000010{day}-state{day}.zip" for day in range(1, 5)]
    for path in [*old, folder / "mine.zip"]:
        path.touch()
    for _ in range(3):
        made = upgrading.back_up_first(replies=folder / "none", warn=pytest.fail)
    assert set(folder.iterdir()) == {made, *old[2:], folder / "mine.zip"}


def test_a_database_with_an_unknown_app_is_refused_unchanged(db, monkeypatch):
    monkeypatch.setattr(startup, "configure", lambda: None)
    recorder = MigrationRecorder(connection)
    recorder.record_unapplied("sessions", "0001_initial")  # so that there is something to migrate
    recorder.record_applied("future", "0001_first")
    before = schema.applied(connection)
    with pytest.raises(Refusal, match=r"newer version of Rashomon.*future\.0001_first"):
        startup.start()
    assert schema.applied(connection) == before


def test_the_tables_of_single_sign_on_are_no_sign_of_a_newer_version():
    loader = MigrationLoader(None)
    assert schema.unknown([("socialaccount", "9999_x")], loader) == "socialaccount.9999_x"
    loader.migrated_apps -= {"account", "socialaccount"}
    assert schema.unknown([("socialaccount", "9999_x")], loader) == ""
