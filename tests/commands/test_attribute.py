import json
import os
import pty
import signal
import subprocess
import threading

import pytest

from tests.attribution.methods.cases import fault
from tests.installation import FIXTURES, wait_for
from tests.scripted_model import Say, ScriptedModel, Stall, Status, blaming

LOGS = FIXTURES / "logs.jsonl"
IDS = [json.loads(line)["id"] for line in LOGS.read_text(encoding="utf-8").splitlines()]

both_providers = pytest.mark.parametrize("provider", ["openai", "anthropic"])


@pytest.fixture
def server():
    with ScriptedModel() as server:
        server.default = blaming(2)
        yield server


def arguments(server, *more, provider="openai", method="all-at-once", path=LOGS):
    model = ["--model", f"{provider}:m", "--base-url", server.url, "--context-tokens", "32000"]
    return ["attribute", str(path), "--method", method, *model, *more]


def predictions(text):
    return [json.loads(line) for line in text.splitlines()]


def test_a_pipe_gets_predictions_and_a_replay_says_that_it_is_one(installation, server):
    first = installation.attempt(*arguments(server))
    assert [(each["log"], each["steps"][0]["step"]) for each in predictions(first.stdout)] == [
        (log, 2) for log in IDS
    ]
    assert first.stderr.startswith("Estimate for 8 logs, 1 sample each: 8 calls")
    assert (first.returncode, "reused" in first.stderr) == (0, False)
    again = installation.attempt(*arguments(server))
    assert (again.stdout, len(server.requests)) == (first.stdout, 8)
    assert "Replies reused: 8" in again.stderr
    assert "reused" not in installation.attempt(*arguments(server, "--fresh")).stderr
    assert len(server.requests) == 16
    made = {path.name for path in (installation.folder / "home").iterdir()}
    assert made == {"replies.sqlite3", "replies.sqlite3.locks"}


def test_an_estimate_calls_and_stores_nothing(installation, server):
    options = ["--estimate", "--temperature", "0", "--budget-calls", "3"]
    done = installation.attempt(*arguments(server, *options, method="sampling"))
    assert (done.returncode, done.stdout, server.requests) == (0, "", [])
    assert all(words in done.stderr for words in ("24 calls", "temperature 0", "may stop early"))
    assert not (installation.folder / "home").exists()


def test_without_a_home_replies_go_to_the_users_cache(installation, server, tmp_path):
    options = ["--view", "outputs", "--show-expected-answer", "--category", "Slip"]
    command = arguments(server, *options, "--samples", "1", method="sampling")
    first, *_ = predictions(installation.run(*command, RASHOMON_HOME="", XDG_CACHE_HOME=tmp_path))
    assert (first["steps"][0]["category"], first["origin"]["settings"]["view"]) == (
        "Slip",
        "outputs",
    )
    assert first["origin"]["saw_expected_answer"]
    assert (tmp_path / "rashomon" / "replies.sqlite3").stat().st_mode & 0o077 == 0


def test_a_terminal_gets_a_ranked_diagnosis_that_cannot_redraw_it(installation, server, tmp_path):
    (path := tmp_path / "one.jsonl").write_bytes(LOGS.read_bytes().splitlines()[0])
    server.queue(
        Say({"failures": [fault(6), fault(4, reason="Cleared\x1b[2J it.", agent="\x1b]0;x\x07")]}),
        Say({"failures": [fault(4), fault(40)]}),
        Say("No.", stop="refusal"),
    )
    ours, theirs = pty.openpty()
    command = arguments(server, "--parallel", "1", method="sampling", path=path)
    subprocess.run(
        [*installation.program, *command], stdout=theirs, env=installation.env, check=True
    )
    os.write(theirs, b"THE END")
    text = ""
    while "THE END" not in text:
        text += os.read(ours, 65536).decode()
    os.close(ours), os.close(theirs)
    text = text.replace("\x1b[1m", "").replace("\x1b[0m", "")
    assert text.index("1. Step 4") < text.index("2. Step 6") < text.index("2. Step 40")
    for words in ("2 of 2 samples", r"Cleared\x1b[2J it.", "not a step of this log", "declined"):
        assert words in text
    assert not {"\x1b", "\x07"} & set(text)


@both_providers
def test_an_unusable_reply_is_recorded_and_can_be_retried_alone(installation, server, provider):
    server.queue(Say("No.", stop="refusal"), Say("{", stop="length"), Say("{"), Say("Step 2."))
    command = arguments(server, "--parallel", "1", provider=provider)
    done = installation.attempt(*command)
    failures = [each["failure"] for each in predictions(done.stdout)]
    assert (done.returncode, failures) == (0, ["refused", "cut", "invalid", "prose", *[None] * 4])
    assert "1 sample failed: the model declined" in done.stderr
    retried = predictions(installation.run(*command, "--retry-failed"))
    assert ({each["failure"] for each in retried}, len(server.requests)) == ({None}, 12)


@both_providers
@pytest.mark.parametrize(
    ("trouble", "message"),
    [(Status(401), "_API_KEY"), (Status(429, kind="insufficient_quota"), "no credit")],
)
def test_a_wrong_key_or_no_credit_stops_at_once(installation, server, provider, trouble, message):
    server.default = trouble
    done = installation.attempt(*arguments(server, "--parallel", "2", provider=provider))
    assert (done.returncode, done.stdout) == (1, "")
    assert message in done.stderr.splitlines()[-1]
    assert len(server.requests) <= 2


def test_a_budget_stops_the_run_and_says_how_far_it_got(installation, server):
    done = installation.attempt(*arguments(server, "--budget-calls", "3"))
    assert (done.returncode, len(predictions(done.stdout)), len(server.requests)) == (1, 3, 3)
    assert "Samples finished: 3 of 8" in done.stderr
    assert "error: The budget of 3 calls is spent." in done.stderr


@both_providers
def test_a_killed_run_resumes_without_paying_twice(installation, server, provider):
    server.queue(*[blaming(2)] * 4, Stall())
    command = arguments(server, "--parallel", "1", provider=provider, method="step-by-step")
    with installation.process(*command) as process:
        wait_for(lambda: len(server.requests) == 5)
        process.kill()
    done = installation.attempt(*command)
    assert [each["usage"]["calls"] for each in predictions(done.stdout)] == [3] * 8
    assert ("Replies reused: 4," in done.stderr, len(server.requests)) == (True, 8 * 3 + 1)


def test_two_processes_share_the_work_and_agree(installation, server):
    command = [*installation.program, *arguments(server, method="sampling")]
    runs = [subprocess.Popen(command, stdout=subprocess.PIPE, env=installation.env) for _ in "ab"]
    one, other = (run.communicate()[0] for run in runs)
    assert (one, len(predictions(one)), len(server.requests)) == (other, 24, 24)


def test_ctrl_c_keeps_the_reply_that_is_under_way(installation, server):
    release = threading.Event()
    server.queue(lambda request: release.wait(60) and blaming(2)(request))
    with installation.process(*arguments(server, "--parallel", "1")) as process:
        wait_for(lambda: server.requests)
        process.send_signal(signal.SIGINT)
        wait_for(lambda: "Stopping" in process.said())
        release.set()
        assert (process.wait(60), len(server.requests)) == (130, 1)
    assert "Samples finished: 1 of 8" in process.said()
    assert "Replies reused: 1," in installation.attempt(*arguments(server)).stderr


def test_a_second_ctrl_c_abandons_a_silent_server(installation, server):
    server.default = Stall()
    with installation.process(*arguments(server)) as process:
        wait_for(lambda: server.requests)
        process.send_signal(signal.SIGINT)
        wait_for(lambda: "Stopping" in process.said())
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130


def test_a_refused_file_is_an_error_and_the_other_logs_go_on(installation, server):
    done = installation.attempt(*arguments(server, "missing.json"))
    assert (done.returncode, len(predictions(done.stdout))) == (1, 8)
    assert "missing.json" in done.stderr


@pytest.mark.parametrize(
    ("more", "message"),
    [([], "sampling needs a model"), (["--model", "gpt"], "Name the model as openai:NAME")],
)
def test_a_missing_or_misnamed_model_is_explained(installation, more, message):
    done = installation.attempt("attribute", LOGS, "--method", "sampling", *more)
    assert (done.returncode, done.stderr.startswith(f"error: {message}")) == (1, True)
