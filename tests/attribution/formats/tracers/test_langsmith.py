import pytest

from tests.attribution.formats.samples import lines, read
from tests.attribution.formats.tracers.samples import (
    ANSWER,
    ASKED,
    CALLING,
    HUMAN,
    PAGE,
    REPLY,
    RESULT,
    llm_run,
    nested_runs,
    outline,
    run,
    run_events,
    runs,
)

STORY = [
    ("user", "message", ASKED),
    ("surfer", "tool_call", ""),
    ("surfer", "tool_result", PAGE),
    ("writer", "message", ANSWER),
]


def from_the_command_line():
    for each in runs():
        parent = None if each["id"] == "root" else "root"
        kept = {key: each[key] for key in each if key not in ("id", "extra", "dotted_order")}
        metadata = each["extra"]["metadata"]
        yield kept | {"run_id": each["id"], "parent_run_id": parent, "custom_metadata": metadata}


@pytest.mark.parametrize(
    "content",
    [
        runs(),
        {"runs": runs()[::-1]},
        nested_runs(),
        lines(*run_events()),
        lines(*list(run_events())[::-1]),
        lines(*from_the_command_line()),
        {"post": list(run_events())[::2], "patch": list(run_events())[1::2]},
    ],
    ids=["list", "page", "nested", "events", "patches first", "command line", "batch"],
)
def test_every_layout_tells_the_same_story(content):
    outcome = read(content)
    (log,) = outcome.logs
    assert (outcome.errors, outcome.warnings) == ([], [])
    assert (log.id, log.task, log.final_answer, outline(log)) == ("root", ASKED, ANSWER, STORY)
    assert (log.steps[2].parent, log.steps[2].duration) == (1, 2)
    assert [(a.name, a.instructions) for a in log.agents] == [("surfer", "Use the timetable.")]


def test_a_node_that_calls_no_model_is_no_agent():
    root, first, _, last = runs()
    tool = run("t1", "tool", "timetable", 4, {"port": "Oban"}, {"output": RESULT}, "run_the_tool")
    assert outline(read([root, first, tool, last]).logs[0]) == STORY


def test_a_failed_tool_keeps_its_error_without_the_traceback():
    error = "KeyError('Oban')\n\nTraceback (most recent call last):\n  File ..."
    tool = run("t1", "tool", "timetable", 4, {"port": "Oban"}, None, error=error)
    step = read([*runs()[:2], tool]).logs[0].steps[2]
    assert (step.content, step.failed) == ("KeyError('Oban')", True)


def test_a_trace_without_model_runs_keeps_its_answer():
    root, _, tool, _ = runs()
    (log,) = read([root, tool]).logs
    assert [step.content for step in log.steps if step.kind == "message"] == [ASKED, ANSWER]


def test_a_model_that_takes_a_prompt_shows_its_text():
    outputs = {"generations": [[{"text": ANSWER}]]}
    (log,) = read(run("root", "llm", "OpenAI", 0, {"prompts": [ASKED]}, outputs)).logs
    assert [step.content for step in log.steps] == [ASKED, ANSWER]


def test_interleaved_traces_come_apart():
    other = llm_run("x", 2, [HUMAN, CALLING, RESULT], REPLY, "") | {"dotted_order": "1Zx"}
    outcome = read(lines(*runs()[:2], other, *runs()[2:]))
    assert (outcome.ids, outline(outcome.logs[0])) == (["root", "x"], STORY)


def test_an_unreadable_line_is_an_error_and_marks_the_trace():
    outcome = read(lines(*runs()[:3]) + '{"id": "m2", \n', "runs/a.jsonl")
    assert "line 4" in outcome.errors[0]
    assert "may lack steps" in outcome.warnings[0]


def test_an_export_without_content_says_how_to_get_it():
    bare = [each | {"inputs": None, "outputs": None} for each in runs()]
    assert "export them with --full" in read(bare).errors[0]


def test_runs_that_are_each_others_parent_are_still_read():
    _, first, _, last = (each | {"dotted_order": ""} for each in runs())
    outcome = read([first | {"parent_run_id": "m2"}, last | {"parent_run_id": "m1"}])
    assert (outcome.errors, len(outcome.logs)) == ([], 1)
