"""A PostgreSQL and a Redis of a test's own, on loopback, which it may stop and break.

    with Postgres(password="secret") as postgres, Redis() as redis:
        env = {"RASHOMON_DATABASE_URL": postgres.url(), "RASHOMON_REDIS_URL": redis.url()}

Without their programs the test skips, except in CI.
"""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

import psycopg
import pytest
import redis

from tests.installation import wait_for

PATIENCE = 180


def program(name, *folders):
    """Its path, from PATH or else those folders."""
    found = shutil.which(name) or shutil.which(name, path=os.pathsep.join(map(str, folders)))
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
    return Path(found)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


class _Service:
    """It keeps its port and its folder when it is stopped and started again."""

    user = None
    stop_signal = signal.SIGTERM

    def __init__(self, password=None):
        self.password, self.port, self.process = password, free_port(), None

    def __enter__(self):
        # Not under pytest's folder, which another user may not enter.
        self.folder = Path(tempfile.mkdtemp(prefix="rashomon-service-"))
        try:
            self._prepare()
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *exception):
        try:
            self.stop()
        finally:
            shutil.rmtree(self.folder)

    def start(self):
        log = self.folder / "log"
        with log.open("a") as stream:
            self.process = subprocess.Popen(
                self._command(), stdout=stream, stderr=stream, cwd=self.folder, user=self.user
            )

        def ready():
            assert self.process.poll() is None, log.read_text()
            return self.answers()

        wait_for(ready, PATIENCE)

    def stop(self, how=None):
        if self.process and self.process.poll() is None:
            self.process.send_signal(how or self.stop_signal)
            self.process.send_signal(signal.SIGCONT)
            self.process.wait(PATIENCE)

    @contextmanager
    def stopped(self, how=None):
        self.stop(how)
        try:
            yield
        finally:
            self.start()

    @contextmanager
    def frozen(self):
        """Connections are still accepted, and nothing is ever answered, if it is one process."""
        self.process.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self.process.send_signal(signal.SIGCONT)

    def _prepare(self):
        pass


class Postgres(_Service):
    """Its superuser is `rashomon`. SIGINT stops it cleanly, and SIGQUIT as a crash would."""

    stop_signal = signal.SIGINT

    def __init__(self, password=None):
        super().__init__(password)
        versions = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
        self.programs = program("initdb", *versions).resolve().parent
        self.user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root

    def url(self, database="postgres"):
        secret = f":{quote(self.password, safe='')}" if self.password else ""
        return f"postgresql://rashomon{secret}@127.0.0.1:{self.port}/{database}"

    def execute(self, statement, database="postgres"):
        with psycopg.connect(self.url(database), autocommit=True) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else None

    def answers(self):
        try:
            return bool(self.execute("SELECT 1"))
        except psycopg.OperationalError:
            return False

    def _prepare(self):
        if self.user:
            shutil.chown(self.folder, self.user)
        access = ["--auth=trust"]
        if self.password:
            (self.folder / "password").write_text(self.password)
            (self.folder / "password").chmod(0o644)
            access = ["--auth=scram-sha-256", "--pwfile=password"]
        options = ["--username=rashomon", "--encoding=UTF8", "--locale=C.UTF-8", "--no-sync"]
        done = subprocess.run(
            [self.programs / "initdb", "--pgdata=data", *options, *access],
            capture_output=True,
            text=True,
            cwd=self.folder,
            user=self.user,
        )
        assert done.returncode == 0, done.stderr

    def _command(self):
        # Without fsync, only a crash of the whole machine could lose a commit.
        options = ["-h", "127.0.0.1", "-p", str(self.port), "-k", "", "-c", "fsync=off"]
        return [self.programs / "postgres", "-D", "data", *options]


class Redis(_Service):
    """It keeps nothing on disk, so it comes back empty."""

    def __init__(self, password=None):
        super().__init__(password)
        self.program = program("redis-server")

    def url(self):
        secret = f":{quote(self.password, safe='')}@" if self.password else ""
        return f"redis://{secret}127.0.0.1:{self.port}/0"

    def client(self, timeout=30):
        return redis.Redis.from_url(self.url(), socket_timeout=timeout)

    def answers(self):
        try:
            with self.client(timeout=1) as client:
                return client.ping()
        except redis.RedisError:
            return False

    def _command(self):
        secret = ["--requirepass", self.password] if self.password else []
        options = ["--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        return [self.program, *options, *secret]
