"""Real servers and worker processes."""

import sqlite3
import threading
from contextlib import closing

import psycopg
import pytest

from tests.installation import wait_for
from tests.scripted_model import ScriptedModel, Stall, blaming
from tests.study import a_log, lines


def with_logs(installation, count):
    logs = installation.folder / "logs.jsonl"
    logs.write_text(lines(*(a_log(f"log{n}") for n in range(count))))
    installation.run("import", "study", logs)
    installation.add_user("rae", "--project", "study", "--role", "researcher")


def end_the_leases(installation):
    """In place of waiting for the dead process's leases to run out."""
    url, home = installation.env.get("RASHOMON_DATABASE_URL"), installation.folder / "home"
    with closing(psycopg.connect(url) if url else sqlite3.connect(home / "rashomon.sqlite3")) as db:
        db.execute("UPDATE jobs_job SET leased_until = created_at WHERE state = 'running'")
        db.commit()


@pytest.mark.parametrize("provider", ["openai", "anthropic"])
def test_a_run_survives_a_kill_and_pays_again_only_for_the_calls_under_way(installation, provider):
    # Seven replies finish two logs at most, which leaves one for each thread to stall on.
    with_logs(installation, 5)
    with ScriptedModel() as model:
        model.queue(*[blaming(2)] * 7, Stall(), Stall(), Stall())
        model.default = blaming(2)
        env = {
            "RASHOMON_MODELS": f"{provider}:x url={model.url}",
            "RASHOMON_MODEL_THREADS": "3",
            "RASHOMON_REDIS_URL": "",  # so that the process to kill is the server
        }
        order = {"name": "Mine", "method": "step-by-step", "models": [f"{provider}:x"]}
        installation.env |= env
        with installation.serving() as server:
            api = installation.api(server.url, "rae")
            run = api.post("projects/study/new-run/", json=order | {"budget_tokens": 10**6}).json()
            wait_for(lambda: len(model.requests) == 10)
            server.kill()
        end_the_leases(installation)
        with installation.serving() as server:
            api = installation.api(server.url, "rae")
            path = f"projects/study/runs/{run['run']}/calls/"
            wait_for(lambda: api.get(path).json()["state"] != "working")
            found = api.get(path).json()
    assert (found["state"], found["done"], found["failed"]) == ("ready", 5, {})
    assert (found["spent"]["calls"], found["spent"]["lost_calls"]) == (15, 3)
    assert len(model.requests) == 18


def test_a_worker_that_starts_late_joins_a_run_with_all_its_threads(installation):
    if not installation.env.get("RASHOMON_REDIS_URL"):
        pytest.skip("worker processes need RASHOMON_REDIS_URL")
    with_logs(installation, 4)
    go_on = threading.Event()
    with ScriptedModel() as model:
        model.default = lambda request: go_on.wait(120) and blaming(2)(request)
        installation.env["RASHOMON_MODELS"] = f"openai:x url={model.url}"
        order = {"name": "Mine", "method": "sampling", "models": ["openai:x"]}
        with installation.serving() as server:
            api = installation.api(server.url, "rae")
            run = api.post("projects/study/new-run/", json=order | {"budget_tokens": 10**6}).json()
            path = f"projects/study/runs/{run['run']}/calls/"
            wait_for(lambda: len(model.requests) == 4)
            with installation.process("worker"):
                wait_for(lambda: len(model.requests) == 8)
                go_on.set()
                wait_for(lambda: api.get(path).json()["state"] == "ready")
    assert len(model.requests) == 12
