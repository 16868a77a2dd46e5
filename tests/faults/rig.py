"""A running installation whose processes can be killed, and a look straight into its database."""

import json
import os
import sqlite3
import subprocess
import sys
import time
from contextlib import ExitStack, closing, contextmanager
from datetime import UTC, datetime, timedelta
from signal import SIGCONT, SIGSTOP

import httpx2
import psycopg

from tests.installation import ROOT
from tests.mail_server import MailServer
from tests.scripted_model import ScriptedModel
from tests.services import PATIENCE, free_port

ADMIN, ANNOTATORS = "ada", ("ann", "bob", "cy")
MODEL = "openai:scripted"
# Comes round every hour for as long as a project has spans.
HOURLY = "tracing.drop_spans"
_ROUTINE = ("gold.refresh", "gold.merge", "agreement.recount", "agreement.snapshot")
_LOCKING = (
    "SELECT count(*) FROM pg_stat_activity WHERE backend_type = 'client backend' "
    "AND state != 'idle' AND pid != pg_backend_pid()"
)


def until(condition, what):
    deadline = time.monotonic() + PATIENCE
    while not (outcome := condition()):
        assert time.monotonic() < deadline, f"It never happened that {what}"
        time.sleep(0.1)
    return outcome


class Site(ExitStack):
    """Embedded, unless it is given a PostgreSQL and a Redis."""

    def __init__(self, folder, postgres=None, redis=None):
        super().__init__()
        self.folder, self.home = folder, folder / "home"
        self.postgres, self.redis = postgres, redis
        self.port, self.processes = free_port(), {}
        self.earlier_failures = set()
        self.url = f"http://127.0.0.1:{self.port}"

    def open(self):
        self.model = self.enter_context(ScriptedModel())
        self.mail = self.enter_context(MailServer())
        self.env = self._environment()
        seed = [sys.executable, "-m", "tests.faults.seed", ADMIN, *ANNOTATORS]
        self.tokens = json.loads(subprocess.check_output(seed, cwd=ROOT, env=self.env))
        self.callback(lambda: [self.kill(name) for name in list(self.processes)])
        self.admin = self.enter_context(self.client(ADMIN))
        return self

    def revive(self):
        """Start whatever is not running."""
        self.processes = {name: each for name, each in self.processes.items() if not each.poll()}
        if self.redis and "worker" not in self.processes:
            self.start_worker()
        if "server" not in self.processes:
            self._start_server()

    def _environment(self):
        env = {name: value for name, value in os.environ.items() if "RASHOMON_" not in name}
        env.pop("DJANGO_SETTINGS_MODULE", None)
        if self.postgres:
            env["RASHOMON_DATABASE_URL"] = self.postgres.url()
            env["RASHOMON_REDIS_URL"] = self.redis.url()
        return env | {
            "RASHOMON_HOME": str(self.home),
            "RASHOMON_PUBLIC_URL": self.url,
            "RASHOMON_MODELS": f"{MODEL} url={self.model.url} context=128000",
            "RASHOMON_MERGE_MODEL": MODEL,
            "RASHOMON_MERGE_BASE_URL": self.model.url,
            "RASHOMON_SMTP_URL": f"smtp://127.0.0.1:{self.mail.port}",
            "RASHOMON_MAIL_FROM": "labels@example.org",
            "RASHOMON_TRACE_QUIET_SECONDS": "1",
            "OMP_NUM_THREADS": "1",
        }

    def client(self, name):
        headers = {"Authorization": f"Bearer {self.tokens[name]}"}
        # With no connection kept, none can be left over from a server that was killed.
        limits = httpx2.Limits(max_keepalive_connections=0)
        options = {"headers": headers, "limits": limits, "timeout": PATIENCE, "trust_env": False}
        return httpx2.Client(base_url=f"{self.url}/api/v1/", **options)

    def _start_server(self):
        server = self._start("server", "manage", "serve", "--port", str(self.port))

        def announced():
            assert server.poll() is None, self.said("server")
            return "is at" in self.said("server")

        until(announced, "the server started")

    def start_worker(self, module="manage"):
        self._start("worker", module, "worker")

    def _start(self, name, module, *arguments):
        assert name not in self.processes
        with (self.folder / f"{name}.log").open("w") as log:
            command = [sys.executable, "-m", module, *arguments]
            process = subprocess.Popen(command, stdout=log, stderr=log, cwd=ROOT, env=self.env)
        self.processes[name] = process
        return process

    def said(self, name):
        return (self.folder / f"{name}.log").read_text(errors="replace")

    def kill(self, name):
        """With SIGKILL. Gives its exit status."""
        process = self.processes.pop(name)
        process.kill()
        return process.wait()

    @contextmanager
    def worker_paused(self):
        """At a moment when it holds no lock, for which the annotators would wait."""
        worker = self.processes["worker"]

        def paused():
            worker.send_signal(SIGCONT)
            time.sleep(0.05)
            worker.send_signal(SIGSTOP)
            return not self.one(_LOCKING)

        try:
            until(paused, "the worker was paused")
            yield
        finally:
            worker.send_signal(SIGCONT)

    def connect(self):
        if self.postgres:
            return psycopg.connect(self.postgres.url(), autocommit=True)
        return sqlite3.connect(self.home / "rashomon.sqlite3", PATIENCE, isolation_level=None)

    def sql(self, statement, *values):
        with closing(self.connect()) as connection:
            if self.postgres:
                statement = statement.replace("?", "%s")
            cursor = connection.execute(statement, values or ())
            return cursor.fetchall() if cursor.description else None

    def one(self, statement, *values):
        [[value]] = self.sql(statement, *values)
        return value

    def jobs(self, state, kind=None):
        rows = self.sql("SELECT kind, id FROM jobs_job WHERE state = ? ORDER BY id", state)
        return [id for its_kind, id in rows if kind in (None, its_kind)]

    def lapse_leases(self):
        """As they would in 45 seconds, now that their holder is dead."""
        self.sql("UPDATE jobs_job SET leased_until = ? WHERE state = 'running'", self._past())

    def hurry(self, *kinds):
        """Delays and pauses before a retry are over. The sweeper must still find the jobs."""
        which = " OR ".join(["kind = ?"] * len(kinds)) or "kind != ?"
        past = self._past()
        free = "FOR UPDATE SKIP LOCKED" if self.postgres else ""
        self.sql(
            "UPDATE jobs_job SET due_at = ?, wake_at = ? WHERE id IN "
            "(SELECT id FROM jobs_job WHERE state = 'queued' AND due_at NOT BETWEEN ? AND ? "
            f"AND ({which}) {free})",
            past,
            past,
            self._past(5),
            self._past(0),
            *kinds or [HOURLY],
        )

    def unfinished(self):
        return self.sql(
            "SELECT id, kind, state, attempts, error FROM jobs_job "
            "WHERE state = 'running' OR state = 'queued' AND kind != ?",
            HOURLY,
        )

    def settle(self):
        def settled():
            for name, process in self.processes.items():
                assert process.poll() is None, f"The {name} has ended"
            self.hurry()
            return not self.unfinished()

        until(settled, "every job ended")

    def catch_up(self):
        """Like `settle`, while annotators keep causing jobs, of which only the earlier end."""
        last = self.one("SELECT max(id) FROM jobs_job")

        def caught_up():
            jobs = self.unfinished()
            self.hurry(*{kind for _, kind, *_ in jobs} - {HOURLY})
            return all(id > last and kind in _ROUTINE for id, kind, *_ in jobs)

        until(caught_up, "the jobs ended")

    def _past(self, seconds=1):
        past = datetime.now(UTC) - timedelta(seconds=seconds)
        return past if self.postgres else past.strftime("%Y-%m-%d %H:%M:%S.%f")
