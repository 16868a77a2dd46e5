import pytest

from tests.attribution.formats.harnesses.samples import EVENTS, event
from tests.attribution.formats.samples import lines, read


def steps_of(*events):
    outcome = read(lines(*events))
    assert outcome.errors == []
    return outcome.logs[0].steps


def test_interleaved_sessions_become_logs_in_order_of_time():
    outcome = read(lines(*EVENTS))
    assert outcome.ids == ["runs/a:a", "runs/a:b"]
    log = outcome.logs[0]
    assert [(step.kind, step.content) for step in log.steps] == [
        ("message", "When is the ferry?"),
        ("decision", "Look.\n\nconfidence: 0.5\n\nlap: 1"),
        ("tool_call", ""),
        ("tool_result", "half\n\nTimed out"),
        ("state", '{\n  "text": "x",\n  "tries": 1\n}'),
        ("message", "7:40"),
    ]
    assert (log.task, log.metadata) == ("When is the ferry?", {"site": "quay"})
    assert (log.final_answer, log.expected_answer, log.succeeded) == ("7:40", "9:15", False)
    assert (log.steps[0].recipient, log.references[0].step) == ("Planner", 2)
    call, result = log.steps[2:4]
    assert (call.tool_calls[0].arguments, call.duration) == ({"day": 3}, 2.5)
    assert (result.parent, result.tool_calls[0].name, result.failed) == (2, "look", True)
    assert not log.steps[5].failed


def test_times_are_compared_as_moments_and_ties_keep_the_order_of_the_file():
    times = ["2023-11-14T23:13:22+01:00", "1700000001000", "2023-11-14T22:13:21Z", "soon"]
    outcome = read(lines(*(event(at, "A", "DECISION", str(n)) for n, at in enumerate(times))))
    assert [step.content for step in outcome.logs[0].steps] == ["1", "2", "3", "0"]
    assert any("follows the line before it" in warning for warning in outcome.warnings)


@pytest.mark.parametrize(
    ("fields", "status"),
    [
        ({"success": True, "error": None}, "ok"),
        ({"success": "false"}, "error"),
        ({"status": "TIMEOUT"}, "error"),
        ({"status": "success", "error": ""}, "ok"),
        ({"status": "shipped"}, None),
        ({}, None),
    ],
)
def test_a_result_has_a_status_only_where_it_says_so(fields, status):
    (step,) = steps_of(event(0, "A", "TOOL_RESULT", {"tool": "t", "result": 0, **fields}))
    assert (step.tool_calls[0].status, step.content[0]) == (status, "0")


def test_results_find_their_calls_by_id_or_else_in_order_passing_over_one_given_up():
    call, result = ("A", "TOOL_CALL", "look(3)"), ("A", "TOOL_RESULT", {"name": "Ana"})
    happenings = [call, ("A", "DECISION", "Again."), call, call, result, result]
    steps = steps_of(*(event(n, *each) for n, each in enumerate(happenings)))
    assert [(step.parent, step.content) for step in steps[4:]] == [(n, "name: Ana") for n in (2, 3)]
    assert steps[0].duration is None
    steps = steps_of(
        *(event(0, "A", "TOOL_CALL", {"tool": "t", "call_id": key}) for key in "xy"),
        *(event(1, "A", "TOOL_RESULT", "Done", call_id=key) for key in "yzx"),
    )
    assert [step.parent for step in steps[2:]] == [1, None, 0]


def test_a_received_message_is_shown_again_only_if_it_changed():
    steps = steps_of(
        event(0, "A", "MESSAGE_SENT", {"recipient": "B", "message": "Buy 10."}),
        event(1, "B", "MESSAGE_RECEIVED", "Buy 10."),
        event(2, "B", "MESSAGE_RECEIVED", {"from": "A", "message": "Buy 100."}),
    )
    assert [(step.content, step.parent) for step in steps[1:]] == [
        ("Received the message from A, unchanged.", 0),
        ("Received from A:\n\nBuy 100.", None),
    ]


def test_an_event_of_another_type_is_kept_and_labels_in_its_context_are_not_shown():
    outcome = read(lines(event(0, "A", "RETRY", "Once more", gold=[1], expected_answer="9:15")))
    (log,) = outcome.logs
    assert (log.steps[0].content, log.metadata) == ("Once more\n\nevent: RETRY", {})
    assert log.expected_answer == "9:15"


def test_an_unreadable_line_is_an_error_and_the_rest_is_read():
    outcome = read(lines(*EVENTS) + '{"timestamp": 17')
    assert len(outcome.logs) == 2
    (error,) = outcome.errors
    assert "line 8" in error
    assert error.endswith("a run of this file may lack a step")


def test_labels_in_content_snapshots_and_context_reach_only_the_references():
    events = [
        event(0, "A", "TASK", {"task": "When?", "solution": "S1", "labels": ["S2"]}),
        event(1, "A", "DECISION", {"text": "Look.", "goldAnswer": "S3"}, item={"solution": "S4"}),
        event(2, "A", "STATE_SNAPSHOT", {"lap": 1, "marks": [{"mistake_reason": "S5"}]}),
        event(3, "A", "STATE_SNAPSHOT", '{"lap": 2, "mistake_step": 1}', gold_patch="S6"),
    ]
    (log,) = read(lines(*events)).logs
    shown = log.model_dump_json(exclude={"references"})
    assert [word for word in ("mistake", *(f"S{n}" for n in range(1, 7))) if word in shown] == []
    assert [(each.step, each.category, each.reason) for each in log.references] == [
        (1, "S2", "S5"),
        (None, "solution", "S1"),
        (None, "solution", "S4"),
        (None, "gold_answer", "S3"),
        (None, "gold_patch", "S6"),
    ]


def test_an_agents_own_solution_and_a_tools_data_stay_in_their_steps():
    decision, call, result = steps_of(
        event(0, "A", "DECISION", {"text": "Done.", "solution": "x = 2"}),
        event(1, "A", "TOOL_CALL", {"tool": "file", "arguments": {"labels": ["bug"]}}),
        event(2, "A", "TOOL_RESULT", {"result": {"gold_price": 3}}),
    )
    assert decision.content == "Done.\n\nsolution: x = 2"
    assert call.tool_calls[0].arguments == {"labels": ["bug"]}
    assert result.content == '{"gold_price": 3}'
