import json

from tests.attribution.formats.samples import lines, read
from tests.attribution.formats.tracers.samples import (
    ANSWER,
    ASKED,
    SECRET,
    outline,
    trail_call,
    trail_span,
    trail_trace,
    visible,
)


def test_nested_spans_become_steps_with_times_and_errors():
    outcome = read(trail_trace())
    (log,) = outcome.logs
    assert (log.id, outcome.errors, outcome.warnings) == ("trail-1", [], [])
    assert outline(log) == [
        ("user", "message", ASKED),
        ("CodeAgent", "message", "I will look."),
        ("CodeAgent", "tool_call", ""),
        ("CodeAgent", "message", ANSWER),
    ]
    step = log.steps[2]
    assert (step.time, step.duration, step.failed) == ("2025-06-01T10:00:04Z", 1.5, True)
    assert step.tool_calls[0].result == "No such port"


def test_the_worked_solution_reaches_only_the_references():
    (log,) = read(trail_trace()).logs
    assert (log.task, log.task_id, log.expected_answer) == (ASKED, "q-1", "a quarter past nine")
    assert [each.reason for each in log.references] == [SECRET]
    assert SECRET not in visible(log)


def test_a_row_of_the_data_set_brings_its_labels_as_references():
    errors = [{"category": "Tool-related", "location": "t", "description": "Wrong port"}]
    row = {"trace": json.dumps(trail_trace()), "labels": json.dumps({"errors": errors})}
    (log,) = read(lines(row)).logs
    label = log.references[0]
    assert (label.category, label.reason) == ("Tool-related", "Wrong port\n\nIn span t")
    assert "Wrong port" not in visible(log)


def test_a_trace_without_spans_does_not_stop_the_next():
    outcome = read(lines({"trace_id": "x", "spans": []}, trail_trace()))
    assert outcome.ids == ["trail-1"]
    assert outcome.errors == ['runs/a.json: line 1: "spans" must be a list of spans']


def test_a_helper_has_its_own_name_and_its_retold_calls_are_its_own():
    task = "You're a helpful agent named 'surfer'.\nYou have been submitted this task."
    called = {"id": "c1", "type": "function", "function": {"name": "run", "arguments": "look()"}}
    prompt = [("user", task), ("assistant", "I will look.")]
    prompt += [
        ("tool-call", f"Calling tools:\n{[called]}"),
        ("tool-response", "Observation:\n7:40"),
    ]
    work = [trail_call("m1", 1, prompt[:1], "I will look."), trail_call("m2", 4, prompt, ANSWER)]
    given = {"input.value": json.dumps({"task": task})}
    helper = trail_span("a", "ToolCallingAgent.run", 0, "AGENT", given, work)
    assert outline(read({"trace_id": "t", "spans": [helper]}).logs[0])[1:] == [
        ("surfer", "message", "I will look."),
        ("surfer", "tool_call", ""),
        ("surfer", "tool_result", "7:40"),
        ("surfer", "message", ANSWER),
    ]
