import json

from tests.attribution.formats.samples import lines, read
from tests.attribution.formats.tracers.samples import (
    ANSWER,
    ASKED,
    SECRET,
    outline,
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
