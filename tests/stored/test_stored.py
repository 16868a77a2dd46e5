"""Every version must open these installations, and find in them what was recorded."""

import json
import os
import re
import shutil
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from tests.installation import ROOT, Installation
from tests.services import Postgres

STORED = sorted(path.parent for path in Path(__file__).parent.glob("*/recorded.json"))
each_stored = pytest.mark.parametrize("stored", STORED, ids=lambda path: path.name)


@pytest.fixture
def place(tmp_path, monkeypatch):
    """Makes installations on SQLite, whatever the other tests run on."""
    for name in ("RASHOMON_DATABASE_URL", "RASHOMON_REDIS_URL"):
        monkeypatch.delenv(name, raising=False)

    def new(name):
        (tmp_path / name).mkdir()
        installation = Installation(tmp_path / name)
        installation.home = tmp_path / name / "home"
        return installation

    return new


def differences(recorded, found, at=""):
    """A later version may say more, but nothing else."""
    if isinstance(recorded, dict) and isinstance(found, dict):
        for key, value in recorded.items():
            yield from differences(value, found.get(key, "(absent)"), f"{at}/{key}")
    elif isinstance(recorded, list) and isinstance(found, list) and len(recorded) == len(found):
        for number, pair in enumerate(zip(recorded, found, strict=True)):
            yield from differences(*pair, f"{at}/{number}")
    elif found != (pytest.approx(recorded, abs=1e-9) if type(recorded) is float else recorded):
        yield at, recorded, found


def opened(installation, stored):
    """Its rows and files, and what opening it printed. Its results must be as recorded."""
    recorded = json.loads((stored / "recorded.json").read_text())
    done = subprocess.run(
        [sys.executable, "-m", "tests.stored.reading", recorded["token"]],
        capture_output=True,
        text=True,
        cwd=ROOT,
        env=installation.env,
    )
    assert done.returncode == 0, done.stderr
    found = json.loads(done.stdout)
    assert list(differences(recorded["results"], found["results"])) == []
    return found["contents"], done.stderr


def members(path):
    """JSON columns are compared as values, since PostgreSQL orders their keys in its own way."""

    def value(cell):
        is_json = isinstance(cell, str) and cell.startswith(("{", "["))
        try:
            return json.dumps(json.loads(cell), sort_keys=True) if is_json else cell
        except ValueError:
            return cell

    with zipfile.ZipFile(path) as packed:
        manifest = json.loads(packed.read("manifest.json"))
        found = {name: sha for name, sha in manifest["checksums"].items() if "tables/" not in name}
        found["replies.sqlite3"] = "replies.sqlite3" in found  # each copy has another header
        for name, table in manifest["tables"].items():
            lines = packed.read(f"tables/{name}.jsonl").splitlines()
            rows = (zip(table["columns"], map(value, json.loads(x)), strict=True) for x in lines)
            found[name] = table["last_id"], sorted(repr(sorted(row)) for row in rows)
    return found


def test_there_is_one_and_a_changed_number_would_be_noticed():
    assert STORED
    found = differences({"a": [0.5, {"b": 1}], "c": 2}, {"a": [0.6, {"b": 1, "new": 0}]})
    assert list(found) == [("/a/0", 0.5, 0.6), ("/c", 2, "(absent)")]


@each_stored
def test_its_home_opens_and_is_backed_up_if_it_must_migrate(stored, place):
    laptop = place("laptop")
    shutil.copytree(stored / "home", laptop.home)
    _, said = opened(laptop, stored)
    if "migrated" in said:
        made = Path(re.search("The backup is (.*)", said)[1])
        assert made.parent == laptop.home / "backups"
        assert members(made) == members(stored / "backup.zip")


@each_stored
def test_its_backup_moves_to_postgresql_and_back(stored, place, tmp_path):
    team, laptop = place("team"), place("laptop")
    with Postgres() as postgres:
        team.env["RASHOMON_DATABASE_URL"] = postgres.url()
        restored = team.attempt("restore", stored / "backup.zip")
        assert restored.returncode == 0, restored.stderr
        assert "Stopped 1 unfinished job that would call a model" in restored.stderr
        on_postgresql, _ = opened(team, stored)  # it adds rows, so the sequences must be right
        team.run("backup", tmp_path / "team.zip")
    laptop.run("restore", tmp_path / "team.zip")
    laptop.run("backup", tmp_path / "laptop.zip")
    assert members(tmp_path / "laptop.zip") == members(tmp_path / "team.zip")
    on_sqlite, _ = opened(laptop, stored)
    read_again = {"projects_event", "accounts_token", "agreement_snapshot"}
    for table in on_postgresql.keys() - read_again:
        assert on_sqlite[table] == on_postgresql[table], table
    for name in ("secret_key", "replies.sqlite3"):
        assert (laptop.home / name).stat().st_mode & 0o777 == 0o600
    assert (laptop.home / "secret_key").read_text() == (stored / "home/secret_key").read_text()
    with closing(sqlite3.connect(laptop.home / "replies.sqlite3")) as replies:
        assert replies.execute("SELECT * FROM set_back").fetchall() == [("abc",)]


@each_stored
def test_it_names_no_folder_of_the_machine_that_made_it(stored):
    with zipfile.ZipFile(stored / "backup.zip") as packed:
        contents = [packed.read(name) for name in packed.namelist()]
    contents += [path.read_bytes() for path in stored.rglob("*") if path.is_file()]
    for folder in (b"/tmp/", b"/home/", b"/Users/", os.fsencode(f"{ROOT}/tests")):
        assert not any(folder in content for content in contents), folder


def test_the_sqlite_file_that_a_move_leaves_behind_is_not_used_by_mistake(place, tmp_path):
    laptop = place("laptop")
    laptop.run("import", "study", ROOT / "fixtures/logs.jsonl")
    laptop.run("backup", tmp_path / "move.zip")
    with Postgres() as postgres:
        laptop.env["RASHOMON_DATABASE_URL"] = postgres.url()
        laptop.run("restore", tmp_path / "move.zip")
    with Postgres() as scratch:
        laptop.env["RASHOMON_DATABASE_URL"] = scratch.url()
        assert "another installation" in laptop.attempt("restore", tmp_path / "move.zip").stderr
    del laptop.env["RASHOMON_DATABASE_URL"]
    refused = laptop.attempt("backup", tmp_path / "nightly.zip")
    assert refused.returncode == 1 and "has moved to PostgreSQL" in refused.stderr
    (laptop.home / "moved-to-postgresql").unlink()
    laptop.run("backup", tmp_path / "nightly.zip")


def test_a_backup_that_is_empty_or_lacks_files_is_no_success(place, tmp_path):
    laptop, path = place("laptop"), tmp_path / "nightly.zip"
    empty = laptop.attempt("backup", path)
    assert (empty.returncode, "is empty" in empty.stderr, path.exists()) == (1, True, False)
    laptop.run("import", "study", ROOT / "fixtures/logs.jsonl")
    shutil.rmtree(laptop.home / "files")
    part = laptop.attempt("backup", path)
    assert (part.returncode, "lacks 1 stored" in part.stderr, path.exists()) == (1, True, True)
