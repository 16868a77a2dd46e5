"""A real installation, run through its command line.

With RASHOMON_DATABASE_URL set it gets a PostgreSQL database of its own, and with
RASHOMON_REDIS_URL a worker process beside its server.
"""

import os
import re
import subprocess
import sys
import time
import uuid
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import httpx2
import psycopg

ROOT = Path(__file__).resolve().parents[1]
FIXTURES = ROOT / "fixtures"
PASSWORD = "correct horse battery"


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (outcome := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return outcome


class Installation(ExitStack):
    def __init__(self, folder, program=(sys.executable, ROOT / "manage.py")):
        super().__init__()
        self.folder, self.program = folder, program
        self.env = {**os.environ, "RASHOMON_HOME": str(folder / "home")}
        self.env.pop("DJANGO_SETTINGS_MODULE", None)
        if url := self.env.get("RASHOMON_DATABASE_URL"):
            name = f"rashomon_test_{uuid.uuid4().hex}"
            _execute(url, f"CREATE DATABASE {name}")
            self.callback(_execute, url, f"DROP DATABASE {name} WITH (FORCE)")
            self.env["RASHOMON_DATABASE_URL"] = urlsplit(url)._replace(path=f"/{name}").geturl()

    def attempt(self, *arguments, stdin="", **env):
        done = subprocess.run(
            [*self.program, *map(str, arguments)],
            input=stdin,
            capture_output=True,
            text=True,
            cwd=self.folder,
            env=self.env | env,
            timeout=180,
        )
        assert "Traceback" not in done.stderr, done.stderr
        return done

    def run(self, *arguments, **options):
        done = self.attempt(*arguments, **options)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def add_user(self, name, *options):
        self.run("add-user", name, "--password-stdin", *options, stdin=PASSWORD + "\n")

    @contextmanager
    def process(self, *arguments, **env):
        """Its `said()` gives all that it has printed."""
        log = self.folder / f"{uuid.uuid4().hex}.log"
        with log.open("w") as stream:
            process = subprocess.Popen(
                [*self.program, *arguments],
                stdout=stream,
                stderr=stream,
                cwd=self.folder,
                env=self.env | env,
            )
        process.said = log.read_text
        try:
            yield process
        finally:
            process.terminate()
            try:
                process.wait(30)
            finally:
                process.kill()
        assert "Traceback" not in process.said(), process.said()

    @contextmanager
    def serving(self, command="serve", *arguments, **env):
        """The server's process, with its `url`."""
        with ExitStack() as stack:
            server = stack.enter_context(self.process(command, "--port", "0", *arguments, **env))

            def announced():
                assert server.poll() is None, server.said()
                return re.search(r"is at (\S+)/", server.said())

            server.url = wait_for(announced)[1]
            if command == "serve" and self.env.get("RASHOMON_REDIS_URL"):
                worker = stack.enter_context(self.process("worker", **env))
                wait_for(lambda: "Waiting for jobs" in worker.said())
            yield server

    def api(self, url, name):
        headers = {"Authorization": f"Bearer {self.run('token', name).strip()}"}
        client = httpx2.Client(base_url=f"{url}/api/v1/", headers=headers, timeout=60)
        return self.enter_context(client)


def _execute(url, statement):
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute(statement)
