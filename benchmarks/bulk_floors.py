"""The least that an import and an export could do, with `json` and `sqlite3` alone."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

from benchmarks.rows import timed


def insert_steps(logs: Path, database: Path) -> float:
    """In one transaction, into a new table with no index, as durable as the product's."""

    def work() -> None:
        with connection:
            connection.executemany(
                "INSERT INTO step VALUES (?, ?, ?, ?)",
                (
                    (log, number, step.get("name") or step["role"], step["content"])
                    for log, file in enumerate(logs.glob("*/*.json"))
                    for number, step in enumerate(json.loads(file.read_bytes())["history"])
                ),
            )

    with closing(sqlite3.connect(database)) as connection:
        connection.executescript(
            "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; "
            "CREATE TABLE step (log, number, agent, content)"
        )
        seconds = timed(work)
    database.unlink()
    return seconds


def dump_rows(database: Path, output: Path) -> float:
    """A line for each log, with its steps and its submitted marks as they are stored."""

    def work() -> None:
        logs = "SELECT id, name, split, task, details FROM logs_log ORDER BY id"
        steps = "SELECT agent, content, details FROM logs_step WHERE log_id = ? ORDER BY number"
        marks = (
            "SELECT a.member_id, s.marks FROM labeling_annotation a "
            "JOIN labeling_submission s ON s.id = a.submission_id WHERE a.log_id = ?"
        )
        with output.open("w") as lines:
            for log in connection.execute(logs):
                rows = [connection.execute(each, log[:1]).fetchall() for each in (steps, marks)]
                lines.write(json.dumps([log, *rows]) + "\n")

    with closing(sqlite3.connect(database)) as connection:
        seconds = timed(work)
    output.unlink()
    return seconds
