import asyncio
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import pytest

from attribution import Recorder, recorder
from tests.attribution.formats.samples import read


@pytest.fixture
def run(tmp_path):
    return Recorder(tmp_path / "new" / "events.jsonl", "When is the ferry?")


def log_of(run):
    outcome = read(run.path.read_bytes())
    assert (outcome.errors, outcome.warnings) == ([], [])
    return outcome.logs[0]


def test_what_is_recorded_reads_back(tmp_path):
    facts = {"agents": {"Planner": "Plan."}, "task_id": "t-1", "metadata": {"seed": 3}}
    run = Recorder(tmp_path / "events.jsonl", "When?", **facts)
    run.instructions("Surfer", "Browse.")
    run.reasoning("Planner", "It is June.")
    run.decision("Planner", "Delegate.", reasoning="I have no tools.", model_input="Choose.")
    run.message("Planner", "Look\u2028it up, café.\n", to="Surfer")
    with run.calling("Surfer", "look", {"to": "quay"}) as call:
        call.result = {"error": None, "at": "7:40"}
    run.state("Surfer", {"text": "page 2"})
    run.error("Planner", TimeoutError("no reply"))
    run.final_answer("Planner", "7:40", success=False, expected="9:15")
    log = log_of(run)
    assert [(s.agent, s.kind, s.content, s.recipient, s.failed) for s in log.steps] == [
        ("user", "message", "When?", None, False),
        ("system", "message", "Browse.", "Surfer", False),
        ("Planner", "reasoning", "It is June.", None, False),
        ("Planner", "decision", "Delegate.\n\nreasoning: I have no tools.", None, False),
        ("Planner", "message", "Look\u2028it up, café.\n", "Surfer", False),
        ("Surfer", "tool_call", "", None, False),
        ("Surfer", "tool_result", '{"error": null, "at": "7:40"}', None, False),
        ("Surfer", "state", '{\n  "text": "page 2"\n}', None, False),
        ("Planner", "message", "TimeoutError: no reply", None, True),
        ("Planner", "message", "7:40", None, False),
    ]
    assert (log.id, log.task, log.task_id, log.metadata) == (
        run.session,
        "When?",
        "t-1",
        {"seed": 3},
    )
    assert (log.final_answer, log.expected_answer, log.succeeded) == ("7:40", "9:15", False)
    assert {a.name: a.instructions for a in log.agents} == {"Planner": "Plan.", "Surfer": "Browse."}
    call, result = log.steps[5:7]
    assert (call.tool_calls[0].arguments, result.tool_calls[0].status) == ({"to": "quay"}, "ok")
    assert call.duration is not None
    assert (result.parent, log.steps[3].model_input) == (5, "Choose.")


def test_a_decorated_tool_behaves_as_before_and_is_recorded(run):
    @run.tool("Clerk")
    def divide(a, b):
        return a / b

    @run.tool("Clerk", "wait")
    async def later(word):
        return word

    assert (divide(6, b=3), asyncio.run(later("now"))) == (2, "now")
    with pytest.raises(ZeroDivisionError):
        divide(1, 0)
    steps = log_of(run).steps
    assert [(call.name, call.arguments) for step in steps[1::2] for call in step.tool_calls] == [
        ("divide", {"a": 6, "b": 3}),
        ("wait", {"word": "now"}),
        ("divide", {"a": 1, "b": 0}),
    ]
    assert [(step.content, step.failed) for step in steps[2::2]] == [
        ("2.0", False),
        ("now", False),
        ("ZeroDivisionError: division by zero", True),
    ]


def test_an_error_is_kept_whatever_it_says(run):
    run.tool_result(run.tool_call("Clerk", "look"), error="unknown")
    step = log_of(run).steps[-1]
    assert (step.content, step.failed) == ("unknown", True)


def test_values_that_json_cannot_hold_are_described(run):
    class Mute:
        def __str__(self):
            raise RuntimeError

    @dataclass
    class Stop:
        name: str

    loop = []
    loop.append(loop)
    run.state("A", {(1, 2): {3}, "all": [float("nan"), loop, Mute(), Stop("quay"), b"x", 2**64]})
    assert json.loads(log_of(run).steps[1].content) == {
        "(1, 2)": [3],
        "all": [
            *("nan", ["[itself]"], "[a Mute that could not be recorded]"),
            *({"name": "quay"}, "b'x'", "18446744073709551616"),
        ],
    }
    run.message("A", "half \ud800")
    assert read(run.path.read_bytes()).logs[0].steps[2].content == "half \ufffd"


def test_a_line_that_a_killed_writer_left_does_not_spoil_the_next(run):
    with run.path.open("a") as file:
        file.write('{"timestamp": "20')
    run.message("A", "Still here.")
    outcome = read(run.path.read_bytes())
    assert (len(outcome.errors), outcome.logs[0].steps[-1].content) == (1, "Still here.")


def test_threads_and_processes_share_a_file_with_only_the_standard_library(run):
    script = (
        "import runpy, sys\n"
        "run = runpy.run_path(sys.argv[1])['Recorder'](sys.argv[2], 'Count.')\n"
        "for n in range(40): run.message('P', f'{n} ' * 9000)"
    )
    command = [sys.executable, "-I", "-S", "-c", script, Path(recorder.__file__), run.path]
    children = [subprocess.Popen(command) for _ in range(2)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: run.message("T", str(n)), range(200)))
    assert [child.wait() for child in children] == [0, 0]
    outcome = read(run.path.read_bytes())
    ours, *theirs = ([step.content for step in log.steps[1:]] for log in outcome.logs)
    assert (outcome.errors, sorted(map(int, ours))) == ([], list(range(200)))
    assert theirs == [[f"{n} " * 9000 for n in range(40)]] * 2
