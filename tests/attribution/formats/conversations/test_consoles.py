import pytest

from attribution.formats.names import LogNames
from tests.attribution.formats.conversations.samples import (
    AG2_CONSOLE,
    BENCHMARKED,
    CONSOLE,
    printed,
)
from tests.attribution.formats.samples import read, zipped

TASK = "00000000-1111-2222-3333-444444444444"


def only_log(content, name="runs/a.txt"):
    outcome = read(content, name)
    assert (outcome.errors, outcome.warnings, len(outcome.logs)) == ([], [], 1)
    return outcome.logs[0]


def test_printed_calls_become_tool_calls_and_the_footer_is_no_step():
    log = only_log(CONSOLE)
    _, call, result, last = log.steps
    assert (call.content, call.recipient) == ("", "clerk")
    assert call.tool_calls[0].arguments == '{"to": "l\'île"}'
    assert (result.content, result.parent, result.failed) == ("It's\nfull", 1, True)
    assert (last.content, log.metadata["stop_reason"]) == ("Booked.", "Done")


@pytest.mark.parametrize(
    "text", ["[FunctionCall(id=str(1), arguments='{}')]", "[FunctionCall(id='1', arguments='{"]
)
def test_a_call_that_is_not_plain_values_stays_text(text):
    step = only_log(printed(("user", "Go"), ("planner", text))).steps[1]
    assert (step.content, step.tool_calls) == (text, ())


def test_an_agent_may_be_called_summary():
    assert only_log(printed(("user", "Go"), ("Summary", "In short"))).steps[1].agent == "Summary"


def test_a_benchmarked_run_counts_every_header_after_the_start_as_mp_bench_does():
    log = only_log(BENCHMARKED)
    assert [step.agent for step in log.steps] == ["user", "WebSurfer", "system", "Orchestrator"]
    assert (log.steps[3].content, log.final_answer) == ("230 m\nFINAL ANSWER: 230", "230")


def test_a_benchmarked_run_takes_its_companions_and_is_found_by_its_address():
    run = {"console_log.txt": BENCHMARKED, "prompt.txt": "Depth?\n", "expected_answer.txt": "227"}
    archive = zipped({f"level_2/{TASK}/0/{name}": text for name, text in run.items()})
    log = only_log(archive, "mast.zip")
    assert (log.task, log.expected_answer, log.task_id, log.split) == (
        "Depth?",
        "227",
        TASK,
        "level_2",
    )
    names = LogNames([log.id, "other/0/console_log"])
    assert names.resolve(f"/MAST/tree/main/traces/level_2/{TASK}/0/console_log.txt") == log.id


def test_a_run_that_crashed_before_anyone_spoke_says_how_it_ended():
    (error,) = read("SCENARIO.PY STARTING !#!#\nKeyError: 'model'\n", "console_log.txt").errors
    assert "no agent speaks in it; it ends with \"KeyError: 'model'\"" in error


def test_ag2_turns_have_recipients_and_calls_and_no_notices():
    log = only_log(AG2_CONSOLE)
    ask, call, result = log.steps
    assert (ask.agent, ask.recipient) == ("proxy", "solver")
    assert ask.content == "Add 2 and 2.\nquoted (to nobody):"
    assert (call.content, call.tool_calls[0].arguments) == ("", "[2, 2]")
    assert (result.content, result.parent, result.failed) == ("Error: no numbers", 1, True)
    assert log.metadata == {"stop_reason": "Maximum turns (2) reached"}


@pytest.mark.parametrize(
    ("text", "name"),
    [(f"# Example\n```\n{CONSOLE}```\n", "README.md"), (printed(("Notes", "Buy milk")), "a.txt")],
)
def test_other_text_with_such_lines_is_no_log(text, name):
    assert "not a log in a known format" in read(text, name).errors[0]
