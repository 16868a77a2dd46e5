import pytest

from attribution.formats import read_logs
from attribution.formats.limits import Limits
from tests.attribution.formats.conversations.samples import (
    ANTHROPIC,
    CHAT,
    CHAT_RESULT,
    MAGENTIC,
    SAMPLES,
    TASK_RESULT,
    TAU,
    TAU2,
    called,
    said,
)
from tests.attribution.formats.real_logs import check_real, expectations
from tests.attribution.formats.samples import file, lines, read
from tests.real_data import REAL_DATA


def only_log(content):
    outcome = read(content)
    assert (outcome.errors, outcome.warnings, len(outcome.logs)) == ([], [], 1)
    return outcome.logs[0]


def outline(log):
    return [(step.agent, step.kind, step.recipient) for step in log.steps]


def test_each_layout_is_recognised_by_content():
    found = [next(read_logs([file(content, "a")])).format for content in SAMPLES.values()]
    assert found == [
        *["openai-messages"] * 3,
        "anthropic-messages",
        *["tau-bench"] * 2,
        *["autogen"] * 3,
        *["autogen-console"] * 3,
    ]


def test_each_message_is_one_step_and_a_result_points_to_its_call():
    log = only_log(CHAT)
    assert [step.agent for step in log.steps] == ["system", "user", *["assistant"] * 3]
    assert (log.task, log.final_answer) == ("When is the next ferry?", "There is none.")
    assert log.steps[2].tool_calls[0].arguments == '{"port": "Oban"}'
    assert (log.steps[3].kind, log.steps[3].parent) == ("tool_result", 2)
    assert log.steps[4].content == "> Reasoning: It failed.\n\nThere is none."


@pytest.mark.parametrize(
    "content",
    [
        lines(*CHAT),
        [CHAT],
        {"Messages": CHAT},
        SAMPLES["chat_exchange.json"],
        [{"messages": CHAT[:4]}, {"choices": [{"message": CHAT[4]}]}],
    ],
)
def test_the_wrapping_does_not_change_the_steps(content):
    contents = [[step.content for step in only_log(each).steps] for each in (content, CHAT)]
    assert contents[0] == contents[1]


def test_a_list_of_conversations_is_several_logs_and_a_bad_one_fails_alone():
    outcome = read([CHAT, [*CHAT, 7], {"messages": CHAT}])
    assert outcome.ids == ["runs/a:1", "runs/a:3"]
    assert "item 2: message 5 must be an object" in outcome.errors[0]


def test_a_conversation_that_lost_a_line_is_refused():
    outcome = read(lines(*CHAT[:3]) + '{"role": \n' + lines(*CHAT[3:]))
    assert outcome.logs == []
    assert "line 4" in outcome.errors[0]


def test_an_unknown_item_keeps_its_place():
    outcome = read([*CHAT[:2], {"type": "checkpoint"}, CHAT[4]])
    assert outcome.logs[0].steps[2].content == '{"type": "checkpoint"}'
    assert "no known kind of message" in outcome.warnings[0]


def test_a_reused_call_id_means_the_latest_call():
    again = [called(("c1", "fares", "{}")), said("tool", "£9", tool_call_id="c1")]
    last = only_log([*CHAT[:3], *again]).steps[-1]
    assert (last.parent, last.tool_calls[0].name) == (3, "fares")


def test_a_failed_request_is_a_failed_step():
    log = only_log({"messages": CHAT[:2], "response": {"error": {"message": "Too long"}}})
    assert (log.steps[2].content, log.steps[2].status) == ("Too long", "error")


@pytest.mark.parametrize("name", SAMPLES)
def test_too_many_steps_are_refused(name):
    assert "RASHOMON_MAX_STEPS" in read(SAMPLES[name], name, limits=Limits(steps=2)).errors[0]


def test_documents_with_a_source_are_no_conversation():
    assert "not a log in a known" in read([{"source": "a.pdf", "content": "Tides"}]).errors[0]


def test_anthropic_results_are_not_the_user_speaking():
    log = only_log(ANTHROPIC)
    assert (log.steps[2].agent, log.steps[2].kind, log.steps[2].failed) == (
        "assistant",
        "tool_result",
        True,
    )
    assert [call.result for call in log.steps[1].tool_calls] == ["Tides\nhttps://example.org", None]
    assert (log.task, log.agents[0].instructions) == ("Can we sail?\n\n[image]", "Be brief.")
    assert "Tides matter." in log.steps[1].content
    assert "OPAQUE" not in log.model_dump_json()


@pytest.mark.parametrize(
    ("content", "id", "succeeded"), [([TAU], "runs/a:7-1", False), (TAU2, "run-1", True)]
)
def test_tau_gives_the_outcome_and_hides_the_solution(content, id, succeeded):
    log = only_log(content)
    assert (log.id, log.succeeded, log.steps[3].failed) == (id, succeeded, True)
    assert log.references[0].reason == "SECRET brief"
    assert "SECRET_action" in log.references[0].ideal_action
    assert "SECRET" not in log.model_dump_json(exclude={"references"})


def test_a_tau2_user_can_call_tools():
    assert outline(only_log(TAU2))[2:] == [
        ("user", "tool_call", None),
        ("user", "tool_result", None),
    ]


def test_a_tau_run_that_crashed_says_why():
    outcome = read([{**TAU, "traj": [], "info": {"error": "Rate limit"}}, TAU])
    assert len(outcome.logs) == 1
    assert 'no messages; it ended with "Rate limit"' in outcome.errors[0]


def test_ag2_speakers_come_from_names_and_turns_and_not_from_roles():
    log = only_log(CHAT_RESULT)
    assert (log.task, log.final_answer) == ("Add 2 and 2.", "It is 5.")
    assert outline(log) == [
        ("proxy", "message", "solver"),
        ("solver", "tool_call", "proxy"),
        ("proxy", "tool_result", "solver"),
        ("solver", "message", "proxy"),
    ]


def test_mast_notes_on_an_ag2_trace_are_a_reference():
    log = only_log(
        {
            "trajectory": [said("assistant", ["Add", "these."], name="proxy")],
            "other_data": {"correct": False},
            "note": {"text": ["It looped."], "options": {"Loop": "yes", "Lie": "no"}},
        }
    )
    assert (log.task, log.succeeded, log.metadata) == ("Add\nthese.", False, {})
    assert (log.references[0].category, log.references[0].reason) == ("Loop", "It looped.")


def test_autogen_events_keep_their_kinds_and_hand_offs():
    log = only_log(TASK_RESULT)
    assert outline(log)[1:] == [
        ("planner", "reasoning", None),
        ("planner", "tool_call", None),
        ("planner", "tool_result", None),
        ("planner", "message", "clerk"),
        ("clerk", "message", None),
    ]
    assert (log.task, log.steps[1].time) == ("Book it.\n\n[image]", "2025-06-01T10:00:00Z")
    assert log.steps[3].failed


def test_a_saved_team_is_read_from_its_manager():
    states = {"clerk": {}, "Manager": {"message_thread": TASK_RESULT["messages"]}}
    assert only_log({"agent_states": states}).steps == only_log(TASK_RESULT).steps


def test_magentic_brackets_are_recipients_and_kinds():
    log = only_log(MAGENTIC)
    assert log.final_answer == "230"
    assert outline(log)[:3] == [
        ("human", "message", None),
        ("Orchestrator", "reasoning", None),
        ("Orchestrator", "message", "WebSurfer"),
    ]


@pytest.mark.skipif(not REAL_DATA.exists(), reason="the real data is absent")
@pytest.mark.parametrize(
    "folder", ["openai_messages", "anthropic_messages", "ag2_chat", "autogen_console"]
)
def test_real_files_keep_what_they_are_known_to_hold(folder):
    assert expectations(folder)
    for name, facts in expectations(folder).items():
        check_real(name, facts)


def test_a_response_is_taken_for_a_copy_only_of_the_last_message():
    no = {"role": "assistant", "content": "I cannot."}
    asked = [{"role": "user", "content": "When?"}, no, {"role": "user", "content": "Try again."}]
    for messages in (asked, [*asked, no]):
        log = only_log({"messages": messages, "response": {"choices": [{"message": no}]}})
        assert [s.content for s in log.steps] == ["When?", "I cannot.", "Try again.", "I cannot."]
