"""Every part of `make bench` still runs. How fast anything is, this does not say."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.bench import PARTS
from benchmarks.rows import Row
from tests.services import Postgres, Redis, program

ROWS = {
    "bulk": ["Import 4 logs", "Export them", "Scoring at 40 logs against 4, peak memory"],
    "saving": ["Save a mark, on SQLite", "Save a mark, on PostgreSQL"],
    "workspace": ["Open the 130-step log, transferred"],
    "scale": ["Next log, as annotator", "Leaderboard, as researcher"],
    "crowd": ["team, errors: 0 against 0", "team, saves lost: 0 against 0", "embedded, 95th"],
    "workers": ["A model run with two workers against one"],
}


@pytest.fixture(scope="module")
def environment():
    others = {name: text for name, text in os.environ.items() if not name.startswith("RASHOMON_")}
    del others["DJANGO_SETTINGS_MODULE"]
    with Postgres() as postgres, Redis() as redis:
        yield others | {"RASHOMON_DATABASE_URL": postgres.url(), "RASHOMON_REDIS_URL": redis.url()}


@pytest.mark.parametrize("part", PARTS)
def test_a_part_gives_its_rows(environment, part):
    if part == "workspace":
        program("chromium")
    ran = subprocess.run(
        [sys.executable, "-m", "benchmarks.bench", "--quick", "--only", part],
        cwd=Path(__file__).parents[1],
        env=environment,
        capture_output=True,
        text=True,
    )
    assert ran.returncode == 0, ran.stderr
    assert [row for row in ROWS[part] if row not in ran.stdout] == []


@pytest.mark.parametrize(
    ("row", "held"),
    [
        (Row("Work", 2, 1, "s", 2), True),
        (Row("Work", 2.01, 1, "s", 2), False),
        (Row("Errors", 1, 0, "", 1), False),
        (Row("Rate", 1.79, 1, "", 1.8, at_least=True), False),
        (Row("Rate", 1.9, 1, "", 1.8, at_least=True), True),
    ],
)
def test_a_row_says_whether_its_target_held(row, held):
    assert (row.held, "MISSED" in str(row)) == (held, not held)
