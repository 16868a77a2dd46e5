import json

import pytest

from tests.attribution.formats.samples import read
from tests.attribution.formats.spans.samples import (
    TASK,
    agent,
    calls,
    chat,
    returns,
    row,
    says,
    tool,
)

ASKED = [says("user", TASK)]
ANSWER = says("assistant", "At 7:40.")
FETCH = calls("fetch", "c1", page=1)


def told(*rows):
    outcome = read(list(rows))
    assert outcome.errors == []
    return [(step.agent, step.content) for step in outcome.logs[0].steps]


def failed(message):
    return {"status": {"code": "ERROR", "message": message}}


@pytest.mark.parametrize("recorded", [(1, 0, 1), (1, 0, 0), (0, 0, 1), (0, 1, 0), (1, 1, 1)])
def test_a_model_call_in_nested_spans_is_one_step(recorded):
    rows = [
        row(n, n - 1, "chat", n, 9, chat(ASKED, ANSWER) if has_content else chat([]))
        for n, has_content in enumerate(recorded, 1)
    ]
    assert told(*rows) == [("user", TASK), ("assistant", "At 7:40.")]


def test_a_call_that_was_really_made_twice_is_two_steps():
    steps = told(*(row(n, 0, "chat", n, n + 1, chat(ASKED, ANSWER)) for n in (1, 2)))
    assert [content for _, content in steps] == [TASK, "At 7:40.", "At 7:40."]


@pytest.mark.parametrize("call_id", ["c1", None])
@pytest.mark.parametrize("end", [2, 3.5])
def test_a_result_is_told_once_however_the_next_prompt_spells_it(call_id, end):
    fetch = calls("fetch", call_id, page=1)
    [log] = read(
        [
            row(1, 0, "chat", 0, 1, chat(ASKED, fetch)),
            row(2, 0, "fetch", 1, end, tool("fetch", "7:40", page=1)),
            row(3, 0, "chat", 3, 4, chat([*ASKED, fetch, returns(call_id, "'7:40'")], ANSWER)),
        ]
    ).logs
    assert [step.kind for step in log.steps] == ["message", "tool_call", "tool_result", "message"]
    assert log.steps[2].duration == end - 1
    assert [(seen.first, seen.last) for seen in log.steps[3].saw] == [(0, 2)]


def test_a_result_that_only_the_next_prompt_has_gets_its_spans_duration():
    [log] = read(
        [
            row(1, 0, "chat", 0, 1, chat(ASKED, FETCH)),
            row(2, 0, "fetch", 1, 3, tool("fetch")),
            row(3, 0, "chat", 3, 4, chat([*ASKED, FETCH, returns("c1", "7:40")], ANSWER)),
        ]
    ).logs
    assert (log.steps[2].content, log.steps[2].duration, log.steps[2].parent) == ("7:40", 2, 1)


def test_a_users_next_turn_is_a_step_even_in_the_same_words():
    again = chat([*ASKED, ANSWER, *ASKED], says("assistant", "Still 7:40."))
    steps = told(row(1, 0, "chat", 0, 1, chat(ASKED, ANSWER)), row(2, 0, "chat", 1, 2, again))
    assert [name for name, _ in steps] == ["user", "assistant", "user", "assistant"]


@pytest.mark.parametrize(
    ("call", "between"),
    [
        (calls("transfer_to_ticket_desk"), []),
        (calls("transfer_to_agent", agent_name="Ticket Desk"), []),
        (calls("escalate"), [row(5, 1, "handoff to Ticket Desk", 1, 2)]),
    ],
)
def test_a_hand_off_names_its_recipient(call, between):
    [log] = read(
        [
            row(1, 0, "agent", 0, 2, agent("Triage")),
            row(2, 1, "chat", 0, 1, chat(ASKED, call)),
            row(3, 0, "agent", 2, 4, agent("Ticket Desk")),
            row(4, 3, "chat", 2, 3, chat([*ASKED, call], ANSWER)),
            *between,
        ]
    ).logs
    assert [(step.agent, step.recipient) for step in log.steps[1:]] == [
        ("Triage", "Ticket Desk"),
        ("Ticket Desk", None),
    ]


def test_a_transfer_to_what_is_no_agent_is_no_hand_off():
    [log] = read([row(1, 0, "chat", 0, 1, chat(ASKED, calls("transfer_to_savings")))]).logs
    assert log.steps[1].recipient is None


def test_an_error_is_told_where_it_began_and_a_new_one_above_it_too():
    [log] = read(
        [
            row(1, 0, "run", 0, 9, agent("Planner"), **failed("Out of turns")),
            row(2, 1, "turn", 1, 3, **failed("RateLimit: slow down")),
            row(3, 2, "chat", 1, 2, chat(ASKED), **failed("RateLimit: slow down")),
        ]
    ).logs
    assert [(step.content, step.status) for step in log.steps[1:]] == [
        ("RateLimit: slow down", "error"),
        ("run: Out of turns", "error"),
    ]
    assert log.final_answer is None


def test_cycles_and_missing_parents_lose_no_step():
    outcome = read(
        [
            row(1, 2, "agent", 0, 9, agent("Planner")),
            row(2, 1, "turn", 1, 9),
            row(3, 2, "chat", 2, 3, chat(ASKED, says("assistant", "a"))),
            row(4, 4, "chat", 3, 4, chat(ASKED, says("assistant", "b"))),
            row(5, 99, "chat", 4, 5, chat(ASKED, says("assistant", "c"))),
        ]
    )
    steps = [(step.agent, step.content) for step in outcome.logs[0].steps[1:]]
    assert steps == [("Planner", "a"), ("assistant", "b"), ("assistant", "c")]
    assert ["may be incomplete" in warning for warning in outcome.warnings] == [True]


def test_the_agent_is_found_at_any_depth():
    between = (row(n, n - 1, "turn", 0, 9) for n in range(2, 3000))
    last = row(3000, 2999, "chat", 1, 2, chat(ASKED, ANSWER))
    assert told(row(1, 0, "run", 0, 9, agent("Deep")), *between, last)[1] == ("Deep", "At 7:40.")


def test_a_trace_with_no_content_says_how_to_capture_it():
    outcome = read([row(1, 0, "chat", 0, 1, chat([])), row(2, 0, "t", 1, 2, tool("fetch", "{}"))])
    assert outcome.logs == []
    assert "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT" in outcome.errors[0]


def test_a_reply_that_was_not_recorded_is_not_passed_over():
    outcome = read([row(1, 0, "chat", 0, 1, chat(ASKED))])
    assert "not recorded" in outcome.logs[0].steps[1].content
    assert "not recorded" in outcome.warnings[0]


def test_retrieved_documents_are_stored_once_and_the_template_is_no_task():
    page = "The winter timetable. " * 5 + "7:40."
    chain = {"openinference.span.kind": "CHAIN", "input.value": json.dumps({"question": TASK})}
    found = {"openinference.span.kind": "RETRIEVER", "retrieval.documents.0.document.content": page}
    [log] = read(
        [
            row(1, 0, "rag", 0, 9, chain),
            row(2, 1, "search", 1, 2, found),
            row(3, 1, "chat", 2, 3, chat([says("user", f"Given {page} {TASK}")], ANSWER)),
        ]
    ).logs
    assert (log.task, len(log.steps), log.steps[1].tool_calls[0].result) == (TASK, 3, page)
    assert log.steps[2].model_input == f"[user]\nGiven [the text of step 1] {TASK}"


def _event(name, **attributes):
    return {"name": f"gen_ai.{name}", "attributes": attributes}


_OPENAI_CALL = {"id": "c1", "function": {"name": "fetch", "arguments": {"page": 1}}}
_DIALECTS = {
    "openinference": {
        "openinference.span.kind": "LLM",
        "llm.input_messages.0.message.role": "user",
        "llm.input_messages.0.message.contents.0.message_content.text": TASK,
        "llm.output_messages.0.message.tool_calls.0.tool_call.function.name": "fetch",
        "llm.output_messages.0.message.tool_calls.0.tool_call.function.arguments": {"page": 1},
    },
    "phoenix": {
        "llm": {
            "input_messages": [{"message": {"role": "user", "content": TASK}}],
            "output_messages": [{"message.tool_calls": [{"tool_call": _OPENAI_CALL}]}],
        }
    },
    "openllmetry": {
        "gen_ai.prompt.0.content": json.dumps([{"type": "text", "text": TASK}]),
        "gen_ai.completion.0.tool_calls.0.name": "fetch",
        "gen_ai.completion.0.tool_calls.0.arguments": {"page": 1},
    },
    "adk": {
        "gcp.vertex.agent.llm_request": json.dumps(
            {"contents": [{"role": "user", "parts": [{"text": TASK}]}]}
        ),
        "gcp.vertex.agent.llm_response": json.dumps(
            {
                "content": {
                    "role": "model",
                    "parts": [{"function_call": {"name": "fetch", "args": {"page": 1}}}],
                }
            }
        ),
    },
    "vercel": {
        "ai.operationId": "ai.generateText.doGenerate",
        "ai.prompt.messages": json.dumps([{"role": "user", "content": TASK}]),
        "ai.response.toolCalls": json.dumps([{"toolName": "fetch", "input": {"page": 1}}]),
    },
    "pydantic": {
        "gen_ai.operation.name": "chat",
        "events": json.dumps(
            [
                {"event.name": "gen_ai.user.message", "content": TASK},
                {"event.name": "gen_ai.choice", "message": {"tool_calls": [_OPENAI_CALL]}},
            ]
        ),
    },
    "strands": [
        _event("user.message", content=json.dumps([{"text": TASK}])),
        _event("choice", message='[{"toolUse": {"name": "fetch", "input": {"page": 1}}}]'),
    ],
    "details": [_event("client.inference.operation.details", **chat(ASKED, FETCH))],
}


@pytest.mark.parametrize("dialect", _DIALECTS)
def test_each_instrumentations_model_call_is_read(dialect):
    given = _DIALECTS[dialect]
    if isinstance(given, list):
        span = row(1, 0, "chat", 0, 1, {"gen_ai.operation.name": "chat"}, events=given)
    else:
        span = row(1, 0, "chat", 0, 1, given)
    asked, reply = read([span]).logs[0].steps
    assert (asked.content, reply.content) == (TASK, "")
    assert [(call.name, call.arguments) for call in reply.tool_calls] == [("fetch", {"page": 1})]


def test_a_routing_choice_is_kept_but_not_a_frameworks_own_loop():
    assert told(
        row(1, 0, "chat", 0, 1, chat(ASKED, ANSWER)),
        row(2, 0, "should_continue", 1, 2, {"output.value": "__end__"}),
        row(3, 0, "pick_desk", 2, 3, {"output.value": "refunds"}),
    )[2:] == [("assistant", "pick_desk: refunds")]


def test_what_a_code_agent_observed_is_a_result_and_its_code_is_told_once():
    code = says("assistant", "look()")
    called = {"id": "call_1", "type": "function"}
    called["function"] = {"name": "python_interpreter", "arguments": "look()"}
    retold = says("tool-call", f"Calling tools:\n{[called]}")
    seen = says("tool-response", "Observation:\n7:40")
    steps = told(
        row(1, 0, "chat", 0, 1, chat(ASKED, code)),
        row(2, 0, "chat", 1, 2, chat([*ASKED, code, retold, seen], ANSWER)),
    )
    assert [content for _, content in steps] == [TASK, "look()", "7:40", "At 7:40."]


def test_messages_that_were_cut_short_are_shown_with_a_warning():
    cut = json.dumps([ANSWER])[:-5]
    outcome = read([row(1, 0, "chat", 0, 1, {**chat(ASKED), "gen_ai.output.messages": cut})])
    assert outcome.logs[0].steps[1].content == cut
    assert "cut them short" in outcome.warnings[0]


@pytest.mark.parametrize("key", ["openinference.span.kind", "langfuse.observation.type"])
@pytest.mark.parametrize("verdict", ["", "Incorrect"])
def test_all_that_an_evaluator_did_stays_out_of_the_log_but_for_its_references(key, verdict):
    grading = chat([says("user", "It is 9:15. Grade 7:40.")], says("assistant", "Wrong column"))
    rows = [
        row(1, 0, "run", 0, 9, agent("Planner")),
        row(2, 1, "chat", 1, 2, chat(ASKED, ANSWER)),
        row(3, 1, "judge", 3, 8, {key: "EVALUATOR", "output.value": verdict}),
        row(4, 3, "invoke_agent Judge", 4, 7, agent("Judge")),
        row(5, 4, "chat", 5, 6, grading),
    ]
    (log,) = read(rows).logs
    assert log.model_copy(update={"references": ()}).model_dump_json() == (
        read(rows[:2]).logs[0].model_dump_json()
    )
    assert [(r.category, r.reason) for r in log.references] == [
        ("judge", verdict or "Wrong column")
    ]
    assert "an evaluator's work" in read(rows[2:]).errors[0]
