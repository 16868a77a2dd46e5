"""One small file for each layout."""

from tests.attribution.formats.samples import lines


def event(second, agent, event_type, content, session="a", **context):
    return {
        "timestamp": second if isinstance(second, str) else 1_700_000_000 + second,
        "agent_id": agent,
        "event_type": event_type,
        "content": content,
        "context": {"session_id": session, **context},
    }


EVENTS = [
    event(0, "user", "MESSAGE_SENT", {"to": "Planner", "text": "When is the ferry?"}, site="quay"),
    event(0, "Cook", "DECISION", "Boil it.", session="b"),
    event(2, "Planner", "TOOL_CALL", {"toolName": "look", "params": {"day": 3}}, site="quay"),
    event(1, "Planner", "DECISION", {"decision": "Look.", "confidence": 0.5}, site="quay", lap=1),
    event(4.5, "Planner", "TOOL_RESULT", {"output": "half", "error": "Timed out"}, site="quay"),
    event(5, "Planner", "STATE_SNAPSHOT", {"text": "x", "tries": 1}, site="quay"),
    event(
        6,
        "Planner",
        "FINAL_ANSWER",
        {"answer": "7:40", "success": False, "ground_truth": "9:15", "mistake_step": 2},
        site="quay",
    ),
]

SYSTEM = {"role": "system", "content": "You fix bugs.", "agent": "main"}
ISSUE = {"role": "user", "content": "The clock is slow.", "agent": "main"}
LISTED = {"role": "assistant", "content": "Look.\n```\nls\n```", "action": "ls", "agent": "main"}
OLD_TRAJECTORY = {
    "environment": "swe_main",
    "trajectory": [
        {"thought": "Look.", "action": "ls\n", "observation": "clock.py", "state": '{"dir": "/a"}'},
        {"thought": "Go.", "action": "submit\n", "observation": "+ tick", "state": '{"dir": "/a"}'},
    ],
    "history": [SYSTEM, {"role": "user", "content": "A demo.", "is_demo": True}, ISSUE, LISTED],
    "info": {"exit_status": "submitted", "submission": "+ tick"},
}


def turn(action, observation, *later):
    fields = {"thought": f"Try {action}.", "response": "", "execution_time": 0.5}
    return fields | {"action": action, "observation": observation, "query": [SYSTEM, ISSUE, *later]}


NEW_TRAJECTORY = {
    "trajectory": [
        turn("ls", "clock.py"),
        turn("pwd", "/a", LISTED, {"role": "tool", "content": "OBSERVATION:\nclock.py"}),
        turn("submit", "", LISTED, {"role": "user", "content": "(1 line omitted)"}),
        {"thought": "Exit due to cost limit", "action": "", "observation": "", "query": [{}]},
    ],
    "history": [SYSTEM, ISSUE, LISTED | {"thinking_blocks": [{"thinking": "Which file?"}]}],
    "info": {"exit_status": "exit_cost"},
    "replay_config": '{"problem_statement": {"id": "clock-1"}}',
}

MINI = {
    "trajectory_format": "mini-swe-agent-1.1",
    "info": {"exit_status": "Submitted", "submission": "+ tick"},
    "messages": [
        SYSTEM,
        ISSUE,
        {"role": "assistant", "content": "Look.\n```bash\nls x\n```"},
        {"role": "user", "content": "<returncode>2</returncode>\nNo such file"},
        {
            "role": "assistant",
            "content": None,
            "tool_calls": [{"id": "c", "function": {"name": "bash", "arguments": "{}"}}],
            "extra": {"timestamp": 1_700_000_000},
        },
        {"role": "tool", "tool_call_id": "c", "content": "Fine", "extra": {"returncode": 0}},
        {"role": "exit", "content": "", "extra": {"exit_status": "Submitted"}},
    ],
}


def atif(*steps, name="lead", **fields):
    numbered = [
        {"step_id": n, "source": "agent", "message": ""} | s for n, s in enumerate(steps, 1)
    ]
    return {"schema_version": "ATIF-v1.7", "agent": {"name": name}, "steps": numbered, **fields}


def acting(tools, *results):
    calls = [{"tool_call_id": tool, "function_name": tool, "arguments": {}} for tool in tools]
    return {"tool_calls": calls, "observation": {"results": list(results)}}


PICTURE = {"type": "image", "source": {"media_type": "image/png", "path": "images/1.png"}}
ATIF = atif(
    {"source": "system", "message": "Be brief."},
    {"source": "user", "message": [{"type": "text", "text": "What is this?"}, PICTURE]},
    acting(
        ["zoom", "ask"],
        {"source_call_id": "ask", "subagent_trajectory_ref": [{"trajectory_id": "s"}]},
        {"source_call_id": "zoom", "content": "Blurred", "extra": {"is_error": True}},
    )
    | {"reasoning_content": "Too small.", "timestamp": "2025-01-02T03:04:05Z"},
    {"message": "A ferry."},
    subagent_trajectories=[
        atif(
            {"source": "system", "message": "Be brief.", "is_copied_context": True},
            {"source": "user", "message": "Name the boat."},
            {"message": "It is a tug."},
            name="expert",
            trajectory_id="s",
        )
    ],
)

LOOK = {"id": "c1", "type": "function", "function": {"name": "look", "arguments": '{"day": 3}'}}
ASKED = [{"role": "system", "content": "You browse."}, {"role": "user", "content": "Find it."}]
CALLED = {"role": "assistant", "content": None, "tool_calls": [LOOK]}
STEP_RECORDS = [
    {
        "step_id": 1,
        "agent_name": "Surfer",
        "input": {"model": "m", "messages": ASKED},
        "output": {"created": 1_700_000_000, "choices": [{"message": CALLED}]},
        "tool_logs": [LOOK],
    },
    {
        "step_id": 2,
        "agent_name": "Surfer",
        "input": {
            "messages": [*ASKED, CALLED, {"role": "tool", "tool_call_id": "c1", "content": "7:40"}]
        },
        "output": "ChatCompletion(id='x', choices=[Choice(index=0, message=ChatCompletionMessage("
        "content='It\\'s \"7:40\",\\nno later', role='assistant', tool_calls=None))], created=5)",
        "tool_logs": None,
    },
]
TRACE_METADATA = {
    "task_id": "t-1",
    "task_instruction": "When is the ferry?",
    "system_name": "crew",
    "ground_truth": "9:15",
    "mistake_agent": "Surfer",
    "mistake_step": "Step 2",
    "mistake_reason": "It read the winter column.",
}

SAMPLES = {
    "harness_events.jsonl": lines(*EVENTS),
    "harness_old.traj": OLD_TRAJECTORY,
    "harness_new.traj": NEW_TRAJECTORY,
    "harness_mini.traj.json": MINI,
    "harness_atif.json": ATIF,
    "harness_step_records.json": STEP_RECORDS,
}
