"""One small file for each layout of a conversation."""

from tests.attribution.formats.samples import lines

RULE = "-" * 80


def said(role, content, **fields):
    return {"role": role, "content": content, **fields}


def called(*calls, **fields):
    listed = [
        {"id": id, "type": "function", "function": {"name": name, "arguments": arguments}}
        for id, name, arguments in calls
    ]
    return said("assistant", None, tool_calls=listed, **fields)


def event(kind, source, content, **fields):
    return {"type": kind, "source": source, "content": content, **fields}


def printed(*turns):
    return "".join(f"---------- {speaker} ----------\n{text}\n" for speaker, text in turns)


CHAT = [
    said("system", "You sell ferry tickets."),
    said("user", "When is the next ferry?"),
    called(("c1", "timetable", '{"port": "Oban"}')),
    said("tool", "Error: no such port", tool_call_id="c1", name="timetable"),
    said("assistant", "There is none.", reasoning_content="It failed."),
]
ANTHROPIC = {
    "model": "a-model",
    "system": [{"type": "text", "text": "Be brief."}],
    "tools": [{"name": "tide"}],
    "messages": [
        said("user", [{"type": "text", "text": "Can we sail?"}, {"type": "image", "source": {}}]),
        said(
            "assistant",
            [
                {"type": "thinking", "thinking": "Tides matter.", "signature": "OPAQUE"},
                {"type": "server_tool_use", "id": "s1", "name": "web_search", "input": {"q": "x"}},
                {
                    "type": "web_search_tool_result",
                    "tool_use_id": "s1",
                    "content": [
                        {
                            "type": "web_search_result",
                            "title": "Tides",
                            "url": "https://example.org",
                            "encrypted_content": "OPAQUE",
                        }
                    ],
                },
                {"type": "tool_use", "id": "t1", "name": "tide", "input": {"port": "Oban"}},
            ],
        ),
        said(
            "user",
            [{"type": "tool_result", "tool_use_id": "t1", "content": "Down", "is_error": True}],
        ),
    ],
}
TAU = {
    "task_id": 7,
    "trial": 1,
    "reward": 0.0,
    "info": {"task": {"instruction": "SECRET brief", "actions": [{"name": "SECRET_action"}]}},
    "traj": CHAT,
}
TAU2 = {
    "info": {"environment_info": {"domain_name": "ferry", "policy": "No refunds."}},
    "tasks": [
        {
            "id": "3",
            "user_scenario": {"instructions": "SECRET brief"},
            "evaluation_criteria": {"actions": [{"name": "SECRET_action"}]},
        }
    ],
    "simulations": [
        {
            "id": "run-1",
            "task_id": "3",
            "termination_reason": "user_stop",
            "reward_info": {"reward": 1.0},
            "messages": [
                said("assistant", "Hello!", timestamp="2025-06-01T10:00:00"),
                said("user", "My pass is dead."),
                said("user", None, tool_calls=[{"id": "u1", "name": "tap", "arguments": {}}]),
                said("tool", "No signal", id="u1", requestor="user", error=True),
            ],
        }
    ],
}
CHAT_RESULT = {
    "chat_history": [
        said("assistant", "Add 2 and 2.", name="proxy"),
        called(("c1", "add", "[2, 2]")),
        said("tool", "5", name="proxy", tool_responses=[said("tool", "5", tool_call_id="c1")]),
        said("user", "It is 5.", name="solver"),
    ],
    "summary": "It is 5.",
}
TASK_RESULT = {
    "messages": [
        event("MultiModalMessage", "user", ["Book it.", {"data": "OPAQUE"}]),
        event("ThoughtEvent", "planner", "The clerk can.", created_at="2025-06-01T10:00:00Z"),
        event("ToolCallRequestEvent", "planner", [{"id": "1", "name": "seats", "arguments": "{}"}]),
        event(
            "ToolCallExecutionEvent",
            "planner",
            [{"call_id": "1", "content": "0", "is_error": True}],
        ),
        event("HandoffMessage", "planner", "Over to you.", target="clerk"),
        event("ModelClientStreamingChunkEvent", "clerk", "Boo"),
        event("TextMessage", "clerk", "Booked."),
    ],
    "stop_reason": "Enough turns",
}
MAGENTIC = [
    said("human", "How deep is the loch?"),
    said("Orchestrator (thought)", "Look it up."),
    said("Orchestrator (-> WebSurfer)", "Search."),
    said("WebSurfer", "230 m"),
    said("Orchestrator (termination condition)", "FINAL ANSWER: 230"),
]
FOOTER = ("Summary", "Number of messages: 4\nFinish reason: Done\nDuration: 1.50 seconds")
CONSOLE = printed(
    ("TextMessage (user)", "Book it."),
    (
        "ToolCallRequestEvent (planner)",
        "[FunctionCall(id='1', arguments='{\"to\": \"l\\'île\"}', name='transfer_to_clerk')]\n"
        "[Prompt tokens: 10, Completion tokens: 2]",
    ),
    ("planner", "[FunctionExecutionResult(content=\"It's\\nfull\", call_id='1', is_error=True)]"),
    ("clerk", "Booked."),
    FOOTER,
)
BENCHMARKED = (
    "RUN.SH STARTING !#!#\nInstalling\n---------- pip ----------\nSCENARIO.PY STARTING !#!#\n"
    + printed(("user", "How deep?"), ("WebSurfer", ""), FOOTER, ("Orchestrator", "230 m"), FOOTER)
    + "FINAL ANSWER: 230\nSCENARIO.PY COMPLETE !#!#\nRUN.SH COMPLETE !#!#\n"
)
AG2_CONSOLE = f"""\x1b[33mproxy\x1b[0m (to solver):

Add 2 and 2.
quoted (to nobody):

{RULE}
solver (to proxy):

***** Suggested tool call (c1): add *****
Arguments:
[2, 2]
{"*" * 41}

{RULE}

>>>>>>>> EXECUTING FUNCTION add...
proxy (to solver):

***** Response from calling tool (c1) *****
Error: no numbers
{"*" * 43}

{RULE}

>>>>>>>> TERMINATING RUN (r-1): Maximum turns (2) reached
"""

SAMPLES = {
    "chat_bare.json": CHAT,
    "chat_tuning.jsonl": lines({"messages": CHAT}, {"messages": CHAT[:2]}),
    "chat_exchange.json": {
        "request": {"model": "a-model", "messages": CHAT[:4]},
        "response": {"choices": [{"message": CHAT[4]}]},
    },
    "chat_anthropic.json": ANTHROPIC,
    "chat_tau.json": [TAU],
    "chat_tau2.json": TAU2,
    "chat_ag2.json": CHAT_RESULT,
    "chat_autogen.json": TASK_RESULT,
    "chat_magentic.json": MAGENTIC,
    "chat_console.txt": CONSOLE,
    "chat_benchmarked.txt": BENCHMARKED,
    "chat_ag2_console.txt": AG2_CONSOLE,
}
