import re
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from attribution import RunStopped, Settings, attribute, estimate
from attribution.llm import Budget, connect
from tests.attribution.methods.cases import Direct, fault, log_of, steps_of
from tests.installation import FIXTURES, ROOT
from tests.scripted_model import Say, ScriptedModel, Status, blaming

LOGS = [log_of(4, name=f"log{n}", task=f"Task {n}") for n in range(6)]

pytestmark = pytest.mark.filterwarnings("ignore:Replies reused")


@pytest.fixture
def replies(tmp_path):
    return tmp_path / "replies.sqlite3"


@pytest.fixture(autouse=True)
def _answering(server):
    server.default = blaming(2)


def test_each_model_gives_its_own_samples_numbered_apart(server):
    models = ["openai:one", "anthropic:two"]
    predictions = attribute(LOGS[:2], "sampling", models, base_url=server.url)
    assert [(each.log, each.sample, each.origin.model) for each in predictions] == [
        (log.id, number, models[number % 2]) for log in LOGS[:2] for number in range(6)
    ]
    assert len(server.requests) == estimate(LOGS[:2], "sampling", models).calls == 12


def test_calls_run_together_and_the_order_stays_that_of_the_logs():
    last_has_begun = threading.Event()

    def answer(request):
        task = request.fenced("task")["task"]
        if task == "Task 5":
            last_has_begun.set()
        assert task != "Task 0" or last_has_begun.wait(30)
        return fault(1)

    predictions = attribute(LOGS, "all-at-once", Direct(answer), parallel=2)
    assert [each.log for each in predictions] == [log.id for log in LOGS]


def test_temperature_zero_is_warned_of():
    with pytest.warns(UserWarning, match="temperature 0"):
        attribute(LOGS[0], "sampling", Direct(blaming(0)), settings=Settings(temperature=0))


def test_nothing_is_stored_unless_a_file_is_named(server, model):
    attribute(LOGS[0], "all-at-once", model)
    attribute(LOGS[0], "all-at-once", model)
    assert len(server.requests) == 2


def test_a_second_run_pays_nothing_and_says_so(server, model, replies):
    server.queue(*[Say({"failures": [fault(step)]}) for step in range(3)])
    first = attribute(LOGS[0], "sampling", model, replies=replies)
    with pytest.warns(UserWarning, match="Replies reused from .*: 3. This is not an independent"):
        assert attribute(LOGS[0], "sampling", model, replies=replies) == first
    assert (sorted(map(steps_of, first)), len(server.requests)) == ([[0], [1], [2]], 3)


def test_more_samples_pay_only_for_the_new_ones(server, replies):
    for samples in (2, 3):
        models = ["openai:one", "openai:two"]
        attribute(
            LOGS[0], "sampling", models, base_url=server.url, samples=samples, replies=replies
        )
    assert len(server.requests) == 6


def test_another_server_shares_no_reply_but_another_key_does(server, replies, monkeypatch):
    def run(url, secret):
        monkeypatch.setenv("OPENAI_API_KEY", secret)
        url = f"{url.replace('//', f'//me:{secret}@')}?api_key={secret}"
        return steps_of(
            *attribute(LOGS[0], "all-at-once", "openai:m", base_url=url, replies=replies)
        )

    with ScriptedModel() as other:
        other.default = blaming(1)
        assert (run(server.url, "SECRET-one"), run(other.url, "SECRET-one")) == ([2], [1])
    assert (run(server.url, "SECRET-two"), len(server.requests)) == ([2], 1)
    assert b"SECRET" not in replies.read_bytes()


def test_another_log_under_the_same_id_shares_no_reply(server, model, replies):
    for steps in (4, 5):  # their first three prompts are the same
        attribute(log_of(steps), "step-by-step", model, replies=replies)
    assert len(server.requests) == 6


def test_an_unusable_reply_is_kept_until_it_is_retried_alone(server, model, replies):
    def failures(**options):
        made = attribute(LOGS[:2], "step-by-step", model, replies=replies, parallel=1, **options)
        return [each.failure for each in made], len(server.requests)

    server.queue(blaming(2), Say("No.", stop="refusal"))
    assert failures() == failures() == (["refused", None], 5)
    assert failures(retry_failed=True) == failures() == ([None, None], 7)


def test_a_fresh_start_that_is_resumed_meets_no_old_reply(server, model, replies):
    attribute(LOGS, "all-at-once", model, replies=replies)
    server.default = blaming(1)
    with pytest.raises(RunStopped):
        attribute(LOGS, "all-at-once", model, replies=replies, fresh=True, budget_calls=2)
    resumed = attribute(LOGS, "all-at-once", model, replies=replies)
    assert (list(map(steps_of, resumed)), len(server.requests)) == ([[1]] * 6, 12)


def test_two_runs_at_once_pay_once(server, model, replies):
    with ThreadPoolExecutor() as pool:
        runs = [pool.submit(attribute, LOGS, "sampling", model, replies=replies) for _ in range(2)]
    assert (runs[0].result(), len(server.requests)) == (runs[1].result(), 18)


def test_a_file_that_is_no_reply_file_is_refused_before_any_call(server, model, replies):
    replies.write_text("My notes. " * 50)
    with pytest.raises(OSError, match="cannot be used to store replies"):
        attribute(LOGS, "sampling", model, replies=replies)
    assert (server.requests, replies.read_text()) == ([], "My notes. " * 50)


@pytest.mark.parametrize("trouble", [Status(429), Status(500), Status(529)])
def test_passing_trouble_costs_no_sample(server, model, trouble):
    server.queue(trouble, trouble)
    [prediction] = attribute(LOGS[0], "all-at-once", model)
    assert (steps_of(prediction), prediction.usage.calls, len(server.requests)) == ([2], 1, 3)


def test_a_run_waits_as_long_as_the_server_asks(server, model, monkeypatch):
    waits = []
    monkeypatch.setattr(time, "sleep", waits.append)
    server.queue(Status(429, headers={"Retry-After": "7"}))
    assert steps_of(*attribute(LOGS[0], "all-at-once", model)) == [2]
    assert waits == [pytest.approx(7, abs=1)]


@pytest.mark.parametrize(
    ("trouble", "message", "requests"),
    [
        (Status(401), "Check (OPENAI|ANTHROPIC)_API_KEY", 1),
        (Status(429, kind="insufficient_quota"), "no credit", 1),
        (Status(503), "failing or busy", 9),
    ],
)
def test_lasting_trouble_stops_the_run_and_keeps_what_was_made(
    server, model, trouble, message, requests
):
    server.queue(blaming(2))
    server.default = trouble
    with pytest.raises(RunStopped, match=f"{message}.* 1 of 6") as raised:
        attribute(LOGS, "all-at-once", model, parallel=1)
    assert (len(raised.value.predictions), len(server.requests)) == (1, 1 + requests)


@pytest.mark.parametrize("parallel", [1, 4])
@pytest.mark.parametrize("bad", [0, 5])
@pytest.mark.parametrize(("status", "kind"), [(400, "rejected"), (500, "no_reply")])
def test_a_log_that_upsets_the_server_fails_alone(server, replies, parallel, bad, status, kind):
    def failures(**options):
        options |= {"base_url": server.url, "parallel": parallel, "replies": replies}
        return [each.failure for each in attribute(LOGS, "sampling", "openai:m", **options)]

    server.default = lambda r: Status(status) if f"Task {bad}" in r.prompt else blaming(2)(r)
    expected = [kind if place // 3 == bad else None for place in range(18)]
    assert failures() == expected
    server.default = blaming(2)
    server.requests.clear()
    assert (failures(), server.requests) == (expected, [])
    assert (failures(retry_failed=True), len(server.requests)) == ([None] * 18, 3)


def test_bad_logs_in_a_row_pass_for_an_outage_only_once(server, model, replies):
    server.default = lambda r: Status(400) if re.search("Task [0-3]", r.prompt) else blaming(2)(r)
    with pytest.raises(RunStopped, match="0 of 18"):
        attribute(LOGS, "sampling", model, parallel=1, replies=replies)
    for retry in (False, True):
        made = attribute(LOGS, "sampling", model, parallel=1, replies=replies, retry_failed=retry)
        assert [each.failure for each in made] == ["rejected"] * 12 + [None] * 6


def test_parallel_calls_never_pass_a_budget_of_calls(server, model, replies):
    with pytest.raises(RunStopped, match="budget of 5 calls"):
        attribute(LOGS, "step-by-step", model, parallel=6, budget_calls=5, replies=replies)
    assert len(server.requests) == 5
    assert len(attribute(LOGS, "step-by-step", model, budget_calls=13, replies=replies)) == 6


def test_parallel_calls_pass_a_budget_of_tokens_by_one_reply_at_most(server, provider):
    longest = Budget(4096).reply_tokens
    server.default = Say(fault(1), input_tokens=500, output_tokens=longest)
    model = connect(f"{provider}:x", base_url=server.url)
    with pytest.raises(RunStopped, match="budget of 4,000 tokens") as raised:
        attribute(LOGS, "all-at-once", model, parallel=6, budget_tokens=4000)
    assert len(raised.value.predictions) == len(server.requests) == 3
    assert 3 * (500 + longest) <= 4000 + longest


def test_a_server_that_counts_nothing_still_reaches_the_budget(server, model):
    server.default = Say(fault(1), input_tokens=0, output_tokens=0)
    with pytest.raises(RunStopped, match="budget"):
        attribute(LOGS, "all-at-once", model, budget_tokens=2000)
    assert 0 < len(server.requests) < 6


def test_calls_keep_to_the_rate():
    started = time.monotonic()
    attribute(LOGS, "all-at-once", Direct(fault(1)), parallel=6, calls_a_minute=1200)
    assert time.monotonic() - started >= 5 * 60 / 1200


def test_a_fault_in_a_thread_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        attribute(LOGS, "all-at-once", Direct(lambda request: 1 / 0))


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        ({"method": "guess"}, "Choose from sampling"),
        ({"model": ()}, "needs a model"),
        ({"model": ["openai:m", "openai:m"]}, "named twice"),
        ({"logs": [LOGS[0], log_of(2, name="log0")]}, "the id 'log0'"),
        ({"samples": 0}, "at least 1"),
        ({"parallel": 0}, "at least 1"),
        ({"calls_a_minute": 0}, "more than 0"),
        ({"retry_failed": True}, "needs `replies`"),
    ],
)
def test_a_wrong_choice_is_refused_before_any_call(server, wrong, message):
    right = {"logs": LOGS, "method": "sampling", "model": "openai:m", "base_url": server.url}
    with pytest.raises(ValueError, match=message):
        attribute(**right | wrong)
    assert server.requests == []


def test_the_documented_example_runs_without_django(server, tmp_path, monkeypatch):
    page = Path(ROOT, "docs", "python.md").read_text(encoding="utf-8")
    _, example, *_ = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    (tmp_path / "logs.jsonl").write_bytes((FIXTURES / "logs.jsonl").read_bytes())
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    command = [sys.executable, "-c", f"{example}import sys\nprint('django' in sys.modules)"]
    done = subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, text=True)
    assert "travel/ferry 2 3 " in done.stdout
    assert done.stdout.endswith("False\n")
