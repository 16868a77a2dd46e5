"""A web server and a worker that share only PostgreSQL, Redis and a bucket."""

import hashlib
import io
import json
import zipfile

import httpx2

from tests.buckets import KEY_ID, SECRET
from tests.installation import Installation, wait_for
from tests.releasing import CREDITS
from tests.services import PATIENCE, Postgres, Redis
from tests.study import a_log, lines

SHEET = "log,annotator,step,category,reason\none,Ann,2,,Wrong ferry\ntwo,Ann,3,,Wrong day\n"


def zipped(name, text):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr(name, text)
    return buffer.getvalue()


def test_files_pass_between_machines_and_go_with_their_project(seaweed, folder, tmp_path):
    with Installation(tmp_path) as site:
        postgres, redis = site.enter_context(Postgres()), site.enter_context(Redis())
        site.env |= seaweed.env(folder) | {
            "RASHOMON_DATABASE_URL": postgres.url(),
            "RASHOMON_REDIS_URL": redis.url(),
            "RASHOMON_SECRET_KEY": "one key for every machine, long enough to pass for a real one",
        }
        site.add_user("root", "--role", "admin")
        homes = [tmp_path / "web", tmp_path / "worker"]
        web = site.enter_context(site.process("serve", "--port", "0", RASHOMON_HOME=str(homes[0])))
        worker = site.enter_context(site.process("worker", RASHOMON_HOME=str(homes[1])))
        wait_for(lambda: "is at " in web.said() or web.poll(), PATIENCE)
        url = web.said().split("is at ")[1].split()[0].rstrip("/")
        api = site.api(url, "root")

        def send(method, path, **options):
            reply = api.request(method, f"projects/study/{path}", **options)
            assert reply.is_success, reply.text
            return reply

        def settle():
            states = "SELECT state, error FROM jobs_job WHERE state != 'done'"
            wait_for(
                lambda: all(state == "failed" for state, _ in postgres.execute(states)), PATIENCE
            )
            assert postgres.execute(states) == []

        api.post("projects/", json={"name": "Study", "annotators_per_log": 1}).raise_for_status()
        files = [
            ("files", ("one.zip", zipped("one.jsonl", lines(a_log("one"))))),
            ("files", ("two.jsonl", lines(a_log("two")))),
        ]
        batch = send("POST", "imports/", files=files, data={"preview": True}).json()["id"]
        settle()
        send("POST", f"imports/{batch}/")
        settle()
        labels = {"kind": "labels", "confirmed": True}
        send("POST", "imports/", files={"files": ("sheet.csv", SHEET)}, data=labels)
        predictions = lines({"log": "one", "steps": [{"step": 2}]})
        run = send("POST", "runs/", files={"files": ("mine.jsonl", predictions)}).json()["id"]
        settle()
        assert send("GET", f"runs/{run}/").json()["check"]["samples"] == 1

        export = send("POST", "exports/", json={"confirmed": True}).json()["id"]
        send("PATCH", "credits/", json=CREDITS)
        send("POST", "releases/", json={"name": "v1"})
        settle()
        exported = send("GET", f"exports/{export}/file/")
        assert [json.loads(line)["id"] for line in exported.text.splitlines()] == ["one", "two"]
        stored = postgres.execute("SELECT format, sha256 FROM releases_releasefile WHERE size > 0")
        assert len(stored) > 2
        for format, digest in stored:
            content = send("GET", f"releases/v1/files/{format}/").content
            assert hashlib.sha256(content).hexdigest() == digest

        keys = seaweed.keys(folder)
        assert len(keys) == 4 + 1 + len(stored)
        assert httpx2.get(f"{site.env['RASHOMON_S3_URL']}/{keys[0]}").status_code == 403
        assert httpx2.get(str(exported.url)).status_code == 401
        assert not any((home / "files").exists() for home in homes)

        send("DELETE", "", params={"name": "Study"})
        settle()
        assert seaweed.keys(folder) == []
        assert not any(secret in web.said() + worker.said() for secret in (KEY_ID, SECRET))
