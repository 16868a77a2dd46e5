"""The compose file's services, started once, behind a TLS proxy."""

import json
import os
import re
import signal
import socket
import sys
import time
from contextlib import ExitStack, contextmanager, suppress

import httpx2
import psycopg
import pytest
import redis

from annotate.jobs import registry
from tests.deployment.composed import Composed
from tests.deployment.tls_proxy import tls_proxy
from tests.installation import FIXTURES, PASSWORD, ROOT, wait_for
from tests.scripted_model import ScriptedModel
from tests.services import PATIENCE

OURS = ("web", "worker", "model-worker", "scheduler")


@pytest.fixture(scope="module")
def team():
    with Composed() as team:
        model = team.enter_context(ScriptedModel())
        team.public, team.trust = team.enter_context(tls_proxy(team.ports["8000"], team.folder))
        team.dot_env = {
            "RASHOMON_PUBLIC_URL": team.public,
            "RASHOMON_LOG_LEVEL": "info",
            "RASHOMON_MERGE_MODEL": "openai:x",
            "RASHOMON_MERGE_BASE_URL": model.url,
        }
        team.up()
        yield team


def browser(team):
    options = {"verify": team.trust, "timeout": PATIENCE, "headers": {"Origin": team.public}}
    return httpx2.Client(base_url=team.public, **options)


def send_form(client, page, fields, **options):
    client.get(page)
    form = fields | {"csrfmiddlewaretoken": client.cookies["csrftoken"]}
    return client.post(page, data=form, **options)


def logged(team, name):
    return [json.loads(line) for line in team.said(name, ["stderr"]).splitlines()]


def health(team, query=""):
    reply = httpx2.get(f"{team.url}/healthz{query}", timeout=30)
    return reply.status_code, {name for name, well in reply.json().items() if not well}


def wait_until_well(team):
    wait_for(lambda: health(team, "?strict") == (200, set()), PATIENCE)


@contextmanager
def frozen(*ids):
    try:
        for process in ids:
            with suppress(ProcessLookupError):
                os.kill(process, signal.SIGSTOP)
        yield
    finally:
        for process in ids:
            with suppress(ProcessLookupError):
                os.kill(process, signal.SIGCONT)


def test_an_admin_signs_in_and_imports_and_each_queue_has_its_own_worker(team):
    link = wait_for(lambda: re.search(r"https\S+/accounts/setup/(\S+)/", team.said("web")))
    account = {"username": "ada", "password": PASSWORD}
    with browser(team) as first:
        fields = {"name": "ada", "password": PASSWORD, "again": PASSWORD}
        assert send_form(first, link[0], fields).status_code == 302

    with browser(team) as ada:
        elsewhere = {"Origin": "https://elsewhere.example.org"}
        assert send_form(ada, "/accounts/login/", account, headers=elsewhere).status_code == 403
        assert ada.post("/accounts/login/", data=account).status_code == 403
        reply = send_form(ada, "/accounts/login/", account)
        assert (reply.status_code, reply.headers["Strict-Transport-Security"]) == (
            302,
            "max-age=31536000",
        )
        assert all(cookie.secure for cookie in ada.cookies.jar)

        ada.headers["X-CSRFToken"] = ada.cookies["csrftoken"]
        ada.post("/api/v1/projects/", json={"name": "Sample"}).raise_for_status()
        imports = "/api/v1/projects/sample/imports/"
        for kind, name in [("logs", "logs.jsonl"), ("labels", "labels.csv")]:
            files = {"files": (name, (FIXTURES / name).read_bytes())}
            batch = ada.post(imports, data={"kind": kind}, files=files).raise_for_status().json()
            report = f"{imports}{batch['id']}/"
            wait_for(lambda at=report: ada.get(at).json()["job"]["state"] == "done", PATIENCE)
        assert ada.get("/api/v1/projects/sample/logs/").json()["count"] == 8

    def queues_served():
        rows = "SELECT id, kind FROM jobs_job WHERE state = 'done'"
        done = dict(team.postgres.execute(rows, "rashomon"))
        return {
            (name, registry.kind(done[line["job"]]).queue)
            for name in OURS
            for line in logged(team, name)
            if line.get("job") in done
        }

    wait_for(lambda: len(queues_served()) >= 3 or time.sleep(0.5), PATIENCE)
    assert queues_served() == {("worker", "quick"), ("worker", "bulk"), ("model-worker", "models")}

    requests = {(line.get("path"), line.get("status")) for line in logged(team, "web")}
    assert ("/accounts/setup/[masked]/", 302) in requests
    everything = "".join(team.said(name, ["stderr"]) for name in OURS)
    assert not [word for word in ("Traceback", link[1], PASSWORD) if word in everything]


def test_a_visitor_in_plain_http_is_sent_to_the_public_address_but_a_health_check_is_not(team):
    plain = {"X-Forwarded-Proto": "http"}
    reply = httpx2.get(f"{team.url}/accounts/login/", headers=plain, timeout=PATIENCE)
    assert reply.headers["Location"] == f"{team.public}/accounts/login/"
    by_another_name = plain | {"Host": "web:8000"}
    statuses = [
        httpx2.get(f"{team.url}{path}", headers=by_another_name, timeout=PATIENCE).status_code
        for path in ("/healthz", "/accounts/login/")
    ]
    assert statuses == [200, 400]


def test_the_deployment_checks_are_clean(team):
    check = [sys.executable, ROOT / "manage.py", "check", "--deploy", "--fail-level", "DEBUG"]
    done = team.run("web", *check)
    assert done.stdout == "System check identified no issues (2 silenced).\n", done.stderr
    plain = team.run("web", *check, RASHOMON_PUBLIC_URL="")
    assert re.findall(r"\(\w+\.([EW]\d+)\)", plain.stderr) == ["W004", "W008", "W012", "W016"]


def test_postgresql_has_connections_to_spare_for_more_workers(team):
    held = "SELECT count(*) FROM pg_stat_activity WHERE datname = 'rashomon'"
    assert team.postgres.execute(held)[0][0] <= 36  # as the docs count them
    assert team.postgres.execute("SHOW max_connections") == [("300",)]


def test_the_services_need_their_passwords_which_outlast_a_restart(team):
    with pytest.raises(redis.AuthenticationError):
        redis.Redis("127.0.0.1", team.ports["6379"]).ping()
    with pytest.raises(psycopg.OperationalError, match="password"):
        psycopg.connect(team.env("web")["RASHOMON_DATABASE_URL"])
    volumes = team.folder / "volumes"
    files = [volumes / "files" / "secret_key", *volumes.glob("*-secret/password")]
    before = [file.read_text() for file in files]
    assert team.start("secrets").wait(PATIENCE) == 0
    assert ([file.read_text() for file in files], len(set(before))) == (before, 3)
    assert not [(name, each) for name in OURS for each in before if each in team.said(name)]


def test_a_machine_with_another_secret_key_is_refused(team, tmp_path):
    done = team.run("web", "rashomon", "serve", "--port", "0", RASHOMON_HOME=str(tmp_path))
    assert done.returncode == 1
    assert re.match("error: Rashomon is running on .* another secret key", done.stderr)


def test_a_frozen_redis_is_reported_and_the_server_stays_in_service(team):
    wait_until_well(team)
    with frozen(team.processes["broker"].pid):
        wait_for(lambda: health(team) == (200, {"ok", "broker"}))
        wait_for(lambda: health(team, "?strict") == (503, {"ok", "broker"}))
        team.wait_until_healthy("web")
    wait_until_well(team)


def test_a_frozen_database_is_reported_even_when_it_holds_up_every_request(team):
    wait_until_well(team)
    backends = [pid for (pid,) in team.postgres.execute("SELECT pid FROM pg_stat_activity")]
    with frozen(team.postgres.process.pid, *backends), ExitStack() as visitors:
        for _ in range(40):
            visitor = socket.create_connection(("127.0.0.1", team.ports["8000"]))
            request = b"GET / HTTP/1.0\r\nHost: localhost\r\nCookie: sessionid=%b\r\n\r\n"
            visitors.enter_context(visitor).sendall(request % (b"a" * 32))
        status, failing = health(team)
        assert (status, "database" in failing) == (503, True)
        assert not team.healthy("web")
    wait_until_well(team)


def test_a_queue_without_a_worker_is_named_and_that_worker_turns_unhealthy(team):
    assert team.stop("model-worker") == 0
    wait_for(lambda: health(team) == (200, {"ok", "workers"}))
    queues = {"quick": True, "bulk": True, "models": False}
    wait_for(lambda: httpx2.get(f"{team.url}/healthz", timeout=30).json()["queues"] == queues)
    os.utime(team.folder / "model-worker" / "tmp" / "heartbeat", (0, time.time() - 21))
    assert (team.healthy("model-worker"), team.healthy("worker")) == (False, True)
