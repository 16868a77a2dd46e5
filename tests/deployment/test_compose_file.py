import json
import re
import shlex
import shutil
import subprocess
import tomllib

import pytest

from tests.deployment.composed import SERVICES
from tests.installation import ROOT
from tests.services import program


def compose():
    plugin = ["docker", "compose"]
    if shutil.which("docker"):
        asked = subprocess.run([*plugin, "version"], capture_output=True)
        if asked.returncode == 0:
            return plugin
    return [program("docker-compose")]


def test_compose_accepts_the_file_and_reads_the_commands_as_the_tests_do(tmp_path):
    folder = tmp_path / "rashomon"
    folder.mkdir()
    shutil.copy(ROOT / "docker-compose.yml", folder)
    (folder / ".env").write_text(
        "RASHOMON_PUBLIC_URL=https://labels.example.org\nRASHOMON_HOME=/elsewhere\n"
    )
    command = [*compose(), "config", "--format", "json"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    read = json.loads(done.stdout)["services"]
    assert {name: service.get("command") or [] for name, service in read.items()} == {
        name: shlex.split(service.get("command", "")) for name, service in SERVICES.items()
    }
    told = {name for name in read if "RASHOMON_PUBLIC_URL" in read[name].get("environment", {})}
    assert told == {"web", "worker", "model-worker", "scheduler", "set-up"}
    assert {read[name]["environment"]["RASHOMON_HOME"] for name in told} == {"/data"}


@pytest.mark.parametrize("name", ["web", "worker", "model-worker", "scheduler"])
def test_a_lasting_service_waits_for_the_migrations_and_is_checked(name):
    service = SERVICES[name]
    assert service["depends_on"]["set-up"] == {"condition": "service_completed_successfully"}
    assert service["healthcheck"]["test"]


def test_only_the_server_is_published_and_it_does_not_wait_for_redis():
    published = {name: service["ports"] for name, service in SERVICES.items() if "ports" in service}
    assert published == {"web": ["127.0.0.1:8000:8000"]}
    assert "broker" not in SERVICES["web"]["depends_on"] | SERVICES["set-up"]["depends_on"]


def test_postgresql_and_redis_each_get_their_own_secret_and_no_other():
    for name in ("database", "broker"):
        mounts = [mount for mount in SERVICES[name]["volumes"] if not mount.startswith("database:")]
        assert mounts == [f"{name}-secret:/secrets/{name}:ro"]
    assert "trust" not in str(SERVICES["database"])


def test_the_image_is_not_run_as_root_and_names_real_extras():
    recipe = (ROOT / "Dockerfile").read_text()
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = set(re.search(r"/source\[(.*?)\]", recipe)[1].split(","))
    assert extras == project["optional-dependencies"].keys() - {"dev", "lora"}
    assert re.findall(r"^USER (.*)", recipe, re.M) == ["1000:1000"]


def test_the_build_is_given_what_the_wheel_needs_and_no_settings():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    wheel = project["tool"]["hatch"]["build"]["targets"]["wheel"]
    needed = {*wheel["packages"], *wheel["force-include"], project["project"]["readme"]}
    rules = (ROOT / ".dockerignore").read_text().split()
    given = {rule.removeprefix("!") for rule in rules if rule.startswith("!")}
    assert (rules[0], given) == ("*", needed | {"pyproject.toml", "constraints.txt", "LICENSE"})
