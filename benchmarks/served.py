"""A real installation for the parts that measure over HTTP, and a light client that saves."""

import asyncio
import json
import os
import sqlite3
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from typing import Any
from unittest import mock
from urllib.parse import urlsplit

import click
import psycopg

from tests.installation import ROOT, Installation

_CSRF = "c" * 32
_PATIENCE_SECONDS = 15  # the workspace's
_STORED = ("failure", "reason", "ideal_action", "category", "quote", "decisive", "revision")


class Mode(Enum):
    """Each with the variables that it needs."""

    EMBEDDED = ()
    POSTGRESQL = ("RASHOMON_DATABASE_URL",)
    TEAM = ("RASHOMON_DATABASE_URL", "RASHOMON_REDIS_URL")

    def available(self, work: str) -> bool:
        if missing := [name for name in self.value if not os.environ.get(name)]:
            click.echo(f"{work}: NOT MEASURED. Set {' and '.join(missing)}.")
        return not missing


def installed(folder: Path, mode: Mode) -> Any:
    """With default settings, a database of its own, and the commands of `stage` too."""
    folder.mkdir()
    env = {
        name: text
        for name, text in os.environ.items()
        if name in mode.value or not name.startswith(("RASHOMON_", "OPENAI_", "ANTHROPIC_"))
    }
    with mock.patch.dict(os.environ, env | {"PYTHONPATH": str(ROOT)}, clear=True):
        return Installation(folder, (sys.executable, "-m", "benchmarks.stage"))


@contextmanager
def serving(installation: Any) -> Iterator[str]:
    """The server's address. A failure carries the end of the logs, which go with the folder."""
    with installation.serving() as server:
        try:
            yield server.url
        except Exception as error:
            for log in installation.folder.glob("*.log"):
                error.add_note(log.read_text()[-3000:])
            raise


def database_of(installation: Any) -> "closing[Any]":
    """A connection that does not go through the server."""
    if url := installation.env.get("RASHOMON_DATABASE_URL"):
        return closing(psycopg.connect(url, autocommit=True))
    return closing(sqlite3.connect(installation.folder / "home" / "rashomon.sqlite3", timeout=20))


def short_logs(folder: Path, count: int) -> Path:
    with (file := folder / "logs.jsonl").open("w") as lines:
        for log in range(count):
            steps = [{"agent": f"Agent{n % 2}", "content": f"Turn {n} of {log}"} for n in range(9)]
            lines.write(json.dumps({"id": str(log), "task": f"Task {log}", "steps": steps}) + "\n")
    return file


@dataclass(frozen=True)
class Seat:
    """A signed-in annotator with a claim."""

    session: str
    annotation: int
    steps: int
    category: str


def enrol(installation: Any, people: int) -> list[Seat]:
    return [Seat(**seat) for seat in json.loads(installation.run("enrol", people))]


class Tab:
    """Sends what the workspace sends, over one connection, at a small part of a save's cost."""

    def __init__(self, url: str, seat: Seat) -> None:
        self.seat, self.path = seat, f"/api/v1/annotations/{seat.annotation}/"
        self.acknowledged: dict[int, dict[str, Any]] = {}
        self._address = urlsplit(url)
        self._headers = (
            f"Host: {self._address.netloc}\r\nOrigin: {url}\r\nAccept: */*\r\n"
            "Accept-Encoding: gzip, deflate, br\r\nContent-Type: application/json\r\n"
            f"Cookie: csrftoken={_CSRF}; sessionid={seat.session}\r\nX-CSRFToken: {_CSRF}\r\n"
        )

    async def connect(self) -> None:
        host, port = self._address.hostname, self._address.port
        self._reader, self._writer = await asyncio.open_connection(host, port)

    def close(self) -> None:
        self._writer.close()

    def next_edit(self, step: int) -> dict[str, Any]:
        revision = self.acknowledged.get(step, {}).get("revision", 0)
        return {
            "failure": True,
            "reason": f"It took the winter timetable for June's, and never checked. {revision}",
            "ideal_action": f"Open the summer timetable. {self.seat.annotation} {step}",
            "category": self.seat.category,
            "quote": "I clicked “Schedule”.",
            "decisive": False,
            "revision": revision,
            "writer": "k3j9x0a7q2m",
        }

    async def save(self, step: int) -> float:
        edit = self.next_edit(step)
        seconds = await self.put(f"{self.path}marks/{step}/", edit)
        revision, writer = edit["revision"] + 1, edit.pop("writer")
        self.acknowledged[step] = edit | {"revision": revision, "writers": {writer: revision}}
        return seconds

    async def put(self, path: str, content: object) -> float:
        """Seconds until the whole reply has come."""
        body = json.dumps(content).encode()
        request = f"PUT {path} HTTP/1.1\r\n{self._headers}Content-Length: {len(body)}\r\n\r\n"
        began = time.perf_counter()
        self._writer.write(request.encode() + body)
        async with asyncio.timeout(_PATIENCE_SECONDS):
            head = (await self._reader.readuntil(b"\r\n\r\n")).decode().lower()
            if (status := head.split()[1]) != "200":
                raise ConnectionError(f"PUT {path} was answered with {status}")
            await self._reader.readexactly(int(head.split("content-length:")[1].split()[0]))
        return time.perf_counter() - began

    def lost(self, database: Any) -> int:
        """Acknowledged saves that the database does not have. Each made one revision."""
        rows = database.execute(
            f"SELECT step, CAST(writers AS text), {', '.join(_STORED)} FROM labeling_mark "
            f"WHERE annotation_id = {self.seat.annotation:d}"
        )
        stored = {
            step: dict(zip(_STORED, values, strict=True), writers=json.loads(writers))
            for step, writers, *values in rows
        }
        lost = 0
        for step, mark in self.acknowledged.items():
            if (found := stored.get(step, {"revision": 0})) != mark:
                lost += max(1, mark["revision"] - found["revision"])
        return lost
