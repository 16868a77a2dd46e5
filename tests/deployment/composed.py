"""docker-compose.yml without an engine: each service's own command, as a process on loopback.

Only addresses and paths are changed. A service sees just the volumes that it mounts. What the entry
script of PostgreSQL's image would do is done here, from the same variables.
"""

import os
import re
import shlex
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from graphlib import TopologicalSorter
from pathlib import Path

import yaml

from tests.installation import ROOT, wait_for
from tests.services import PATIENCE, Postgres, free_port, program

SERVICES = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
IMAGE_ENV = dict(
    pair.split("=")
    for pair in re.search(r"^ENV (.*)", (ROOT / "Dockerfile").read_text(), re.M)[1].split()
)


class _Database(Postgres):
    def _command(self):
        name, *options = shlex.split(SERVICES["database"]["command"])
        assert name == "postgres"  # or the image would not make the database
        return [*super()._command(), *options]


class Composed(ExitStack):
    def __init__(self):
        super().__init__()
        program("redis-server")
        self.postgres = _Database()
        self.ports = {"8000": free_port(), "5432": self.postgres.port, "6379": free_port()}
        self.url = f"http://127.0.0.1:{self.ports['8000']}"
        self.processes, self.dot_env = {}, {}
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory(prefix="rashomon-up-")))
        self.folder.chmod(0o755)
        for name, service in SERVICES.items():
            (self.folder / name / "tmp").mkdir(parents=True)
            for mount in service["volumes"]:
                volume, target = mount.split(":")[:2]
                (self.folder / "volumes" / volume).mkdir(parents=True, exist_ok=True)
                link = self.folder / name / target.lstrip("/")
                link.parent.mkdir(parents=True, exist_ok=True)
                link.symlink_to(self.folder / "volumes" / volume)

    def up(self):
        needs = {name: service.get("depends_on", {}) for name, service in SERVICES.items()}
        for name in TopologicalSorter(needs).static_order():
            for other, terms in needs[name].items():
                if terms["condition"] == "service_healthy":
                    self.wait_until_healthy(other)
                else:
                    assert self.processes[other].wait(PATIENCE) == 0, self.said(other)
            self._start_database() if name == "database" else self.start(name)
        for name in SERVICES:
            if "healthcheck" in SERVICES[name]:
                self.wait_until_healthy(name)

    def start(self, name):
        words = [self._here(name, word) for word in shlex.split(SERVICES[name]["command"])]
        # In its image, too, Redis is not the user who wrote its password.
        user = "nobody" if name == "broker" and os.geteuid() == 0 else None
        folder = self.folder / name
        with (folder / "stdout").open("a") as stdout, (folder / "stderr").open("a") as stderr:
            self.processes[name] = process = subprocess.Popen(
                words, stdout=stdout, stderr=stderr, cwd=folder, env=self.env(name), user=user
            )
        self.callback(_stop, process)
        return process

    def stop(self, name):
        return _stop(self.processes[name])

    def run(self, name, *words, **env):
        """As `docker compose run` would."""
        options = {"capture_output": True, "text": True, "timeout": PATIENCE}
        return subprocess.run(words, cwd=self.folder / name, env=self.env(name) | env, **options)

    def healthy(self, name):
        test = SERVICES[name]["healthcheck"]["test"]
        words = ["sh", "-c", test.replace("$$", "$")] if isinstance(test, str) else test[1:]
        return self.run(name, *(self._here(name, word) for word in words)).returncode == 0

    def wait_until_healthy(self, name):
        def ready():
            assert self.processes[name].poll() is None, self.said(name)
            return self.healthy(name) or time.sleep(0.5)

        wait_for(ready, PATIENCE)

    def said(self, name, streams=("stdout", "stderr")):
        return "".join((self.folder / name / stream).read_text() for stream in streams)

    def env(self, name):
        service = SERVICES[name]
        given = (IMAGE_ENV if "build" in service else {}) | service.get("environment", {})
        path = [Path(sys.executable).parent, self.postgres.programs, os.environ["PATH"]]
        return (
            {"PATH": os.pathsep.join(map(str, path))}
            | (self.dot_env if "env_file" in service else {})
            | {variable: self._here(name, value) for variable, value in given.items()}
        )

    def _here(self, name, text):
        text = re.sub(r"\b(database|broker)(?=:\d)|0\.0\.0\.0", "127.0.0.1", text)
        text = re.sub(r"\b(8000|5432|6379)\b", lambda port: str(self.ports[port[0]]), text)
        return re.sub(r"(?<!\S)/(secrets|data|tmp)\b", rf"{self.folder / name}\g<0>", text)

    def _start_database(self):
        env = self.env("database")
        self.postgres.password = Path(env["POSTGRES_PASSWORD_FILE"]).read_text()
        self.enter_context(self.postgres).execute(f"CREATE DATABASE {env['POSTGRES_USER']}")
        self.processes["database"] = self.postgres.process


def _stop(process):
    process.terminate()
    process.send_signal(signal.SIGCONT)
    try:
        return process.wait(60)
    finally:
        process.kill()
