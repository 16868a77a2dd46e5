"""The server as a process, with real Celery workers."""

import re
import socket
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx2

from tests.installation import FIXTURES, PASSWORD, ROOT, Installation, wait_for
from tests.scripted_model import ScriptedModel, Stall


def with_sample(installation):
    installation.run("import", "sample", FIXTURES / "logs.jsonl")
    installation.run("import-labels", "sample", FIXTURES / "labels.csv")
    installation.add_user("ann", "--project", "sample", "--skip-screening")
    installation.add_user("rae", "--project", "sample", "--role", "researcher")


def label(api, step):
    annotation = f"annotations/{api.post('projects/sample/next/').json()['id']}/"
    api.put(f"{annotation}marks/{step}/", json={"reason": "Wrong boat", "ideal_action": "Look"})
    assert api.post(f"{annotation}submit/").status_code == 200


def counted(api):
    agreement = api.get("projects/sample/agreement/").json()
    return not agreement.get("stale", True) and agreement  # the first count is answered with 202


def test_a_first_start_makes_a_key_and_offers_a_link_until_there_is_an_admin(installation):
    with installation.serving() as server:
        link = wait_for(lambda: re.search(r"http\S+/accounts/setup/\S+", server.said()))[0]
        assert (
            httpx2.get(link).status_code == httpx2.get(f"{server.url}/healthz").status_code == 200
        )
    assert server.returncode == 0
    key = installation.folder / "home" / "secret_key"
    first = key.read_text()
    assert stat.S_IMODE(key.stat().st_mode) == 0o600

    installation.add_user("ada", "--role", "admin")
    with installation.serving() as server:
        httpx2.get(f"{server.url}/healthz")
    assert ("/accounts/setup/" in server.said(), key.read_text()) == (False, first)


def test_first_commands_at_once_set_the_database_up_once(installation):
    def load(_):
        return installation.run("import", "sample", FIXTURES / "logs.jsonl")

    with ThreadPoolExecutor() as pool:
        said = sorted(pool.map(load, range(3)))
    assert [line.split(",")[0].strip(".\n") for line in said] == [
        *["sample: 0 logs imported"] * 2,
        "sample: 8 logs imported",
    ]


def test_a_submission_is_merged_and_counted_by_the_workers(installation):
    with_sample(installation)
    with ScriptedModel() as model:
        settings = {"RASHOMON_MERGE_MODEL": "openai:x", "RASHOMON_MERGE_BASE_URL": model.url}
        with installation.serving(**settings) as server:
            rae = installation.api(server.url, "rae")
            label(installation.api(server.url, "ann"), 4)

            def merged():
                top = rae.get("projects/sample/results/travel/ferry/").json()["log"]["gold"][0]
                return top["merge"]["method"] == "model" and top

            assert "Wrong boat" in wait_for(merged)["reason"]
            assert wait_for(lambda: counted(rae))["votes"]["3"] == 6


def test_a_model_that_hangs_does_not_hold_up_the_consensus(installation):
    with_sample(installation)
    with ScriptedModel() as model:
        model.default = Stall()
        settings = {"RASHOMON_MERGE_MODEL": "openai:x", "RASHOMON_MERGE_BASE_URL": model.url}
        with installation.serving(**settings) as server:
            ann, rae = (installation.api(server.url, name) for name in ("ann", "rae"))
            label(ann, 4)
            label(ann, 2)
            wait_for(lambda: len(model.requests) == 2)
            label(ann, 4)
            assert wait_for(lambda: counted(rae))["votes"]["3"] == 8
    assert server.returncode == 0


def test_work_that_was_acknowledged_survives_a_kill(installation):
    with_sample(installation)
    with installation.serving() as server:
        label(installation.api(server.url, "ann"), 4)
        server.kill()
    with installation.serving() as server:
        rae = installation.api(server.url, "rae")
        assert wait_for(lambda: counted(rae), seconds=90)["votes"]["3"] == 6


def test_a_second_server_is_refused_plainly(installation):
    with installation.serving() as server:
        second = installation.attempt("serve", "--port", server.url.rpartition(":")[2])
    assert second.returncode == 1
    assert re.match("error: (A server is already|Cannot listen)", second.stderr)


def test_signing_in_works_behind_a_tls_proxy_with_csrf_protection_on(installation):
    installation.add_user("ann")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    public = "https://labels.example.org"
    with installation.serving("serve", "--port", str(port), RASHOMON_PUBLIC_URL=public):
        page = f"http://127.0.0.1:{port}/accounts/login/"
        cookie = httpx2.get(page).headers["set-cookie"]
        token = re.match(r"csrftoken=(\w+)", cookie)[1]
        form = {"username": "ann", "password": PASSWORD, "csrfmiddlewaretoken": token}

        def sign_in(origin):
            headers = {"Origin": origin, "Cookie": f"csrftoken={token}"}
            return httpx2.post(page, data=form, headers=headers).status_code

        assert (sign_in(public), sign_in("https://elsewhere.example.org")) == (302, 403)
        assert "Secure" in cookie


def test_the_wheel_serves_the_demo_outside_the_checkout_and_apart_from_real_data(tmp_path):
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", tmp_path, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    [wheel] = tmp_path.glob("*.whl")
    target = tmp_path / "installed"
    install = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-index", "-t", target]
    subprocess.run([*install, wheel], check=True, capture_output=True)

    with Installation(tmp_path, [target / "bin" / "rashomon"]) as installation:
        installation.env["PYTHONPATH"] = str(target)
        where = [sys.executable, "-c", "from annotate.site import bundle; print(bundle.STATIC)"]
        static = subprocess.check_output(where, env=installation.env, cwd=tmp_path, text=True)
        assert static.startswith(str(target))
        with installation.serving("demo") as server, httpx2.Client(base_url=server.url) as visitor:
            page = visitor.get("/", follow_redirects=True).text
            assert "--accent" in visitor.get(re.search(r'"(/static/\S+base.css)"', page)[1]).text
            form = {"csrfmiddlewaretoken": visitor.cookies["csrftoken"]}
            home = visitor.post("/accounts/visit/", data=form, follow_redirects=True)
            assert "Start labelling" in home.text
        assert "There is no project" in installation.attempt("agreement", "sample-study").stderr


def test_the_redis_client_is_not_loaded_without_redis(installation):
    installation.run("import", "sample", FIXTURES / "logs.jsonl")
    program = (
        "import sys; from annotate.site.startup import configure; configure()\n"
        "import annotate.site.server, annotate.site.urls; from annotate.jobs import workers\n"
        "with workers.started(): print('redis' in sys.modules)"
    )
    env = {name: value for name, value in installation.env.items() if name != "RASHOMON_REDIS_URL"}
    said = subprocess.check_output([sys.executable, "-c", program], env=env, text=True)
    assert said == "False\n"
