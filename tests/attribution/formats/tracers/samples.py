"""One small file of each tracer's layout. A run asks when the ferry leaves, and gets it wrong."""

import json

from tests.attribution.formats.samples import lines

ASKED = "When does the ferry leave?"
PAGE = "Winter 7:40, summer 9:15"
ANSWER = "It leaves at 7:40."
SECRET = "Read the summer column"


def at(second):
    return f"2025-06-01T10:00:{second:02}Z"


HUMAN = {"type": "human", "content": ASKED}
CALLING = {
    "type": "ai",
    "content": "",
    "tool_calls": [{"name": "timetable", "args": {"port": "Oban"}, "id": "c1"}],
}
RESULT = {"type": "tool", "content": PAGE, "tool_call_id": "c1", "status": "success"}
REPLY = {"type": "ai", "content": ANSWER}


def node(path):
    names = path.split("/")
    namespace = "|".join(f"{name}:1f" for name in names)
    return {"langgraph_node": names[-1], "langgraph_checkpoint_ns": namespace}


def serialised(message):
    name = {"human": "Human", "ai": "AI", "tool": "Tool", "system": "System"}[message["type"]]
    return {
        "lc": 1,
        "type": "constructor",
        "id": ["langchain", f"{name}Message"],
        "kwargs": message,
    }


def run(id, run_type, name, second, inputs, outputs, path="", **more):
    order = "20250601T100000000000Zroot" + ("" if id == "root" else f".20250601T100001000000Z{id}")
    return {
        "id": id,
        "name": name,
        "run_type": run_type,
        "start_time": at(second),
        "end_time": at(20 if id == "root" else second + 2),
        "inputs": inputs,
        "outputs": outputs,
        "dotted_order": order,
        "extra": {"metadata": node(path) if path else {}},
        **more,
    }


def llm_run(id, second, prompt, reply, path):
    inputs = {"messages": [list(map(serialised, prompt))]}
    outputs = {"generations": [[{"text": reply["content"], "message": serialised(reply)}]]}
    return run(id, "llm", "ChatOpenAI", second, inputs, outputs, path)


def runs():
    system = {"type": "system", "content": "Use the timetable."}
    whole = {"messages": [HUMAN, CALLING, RESULT, REPLY]}
    given = {"input": "{'port': 'Oban'}"}
    return [
        run("root", "chain", "LangGraph", 0, {"messages": [HUMAN]}, whole),
        llm_run("m1", 1, [system, HUMAN], CALLING, "surfer/agent"),
        run("t1", "tool", "timetable", 4, given, {"output": RESULT}, "surfer/tools"),
        llm_run("m2", 7, [HUMAN, CALLING, RESULT], REPLY, "writer"),
    ]


def run_events():
    ending = ("end_time", "outputs")
    for each in runs():
        yield {"operation": "post", **{key: each[key] for key in each if key not in ending}}
        yield {"operation": "patch", "id": each["id"], **{key: each[key] for key in ending}}


def nested_runs():
    root, *children = ({k: v for k, v in each.items() if k != "dotted_order"} for each in runs())
    return root | {"child_runs": children}


def observation(id, type, name, second, input, output, **more):
    return {
        "id": id,
        "traceId": "lf-1",
        "type": type,
        "name": name,
        "parentObservationId": None if id == "a" else "a",
        "startTime": at(second),
        "endTime": at(20 if id == "a" else second + 2),
        "level": "DEFAULT",
        "input": input,
        "output": output,
        **more,
    }


def observations():
    schema = {"type": "function", "function": {"name": "timetable", "parameters": {}}}
    prompt = [HUMAN, CALLING, RESULT, {"role": "tool", "content": schema}]
    return [
        observation("g2", "GENERATION", "chat", 7, json.dumps(prompt), json.dumps(ANSWER)),
        observation("a", "AGENT", "surfer", 0, None, None),
        observation("t", "TOOL", "timetable", 4, {"port": "Oban"}, PAGE),
        observation("g1", "GENERATION", "chat", 1, json.dumps(json.dumps([HUMAN])), CALLING),
    ]


def langfuse_trace():
    return {
        "id": "lf-1",
        "timestamp": at(0),
        "bookmarked": False,
        "input": json.dumps(ASKED),
        "output": json.dumps(ANSWER),
        "scores": [{"name": "correct", "value": 0, "comment": SECRET}],
    }


def trail_span(id, name, second, kind, attributes, children=(), **more):
    return {
        "timestamp": at(second),
        "span_id": id,
        "span_name": name,
        "span_attributes": {"openinference.span.kind": kind, **attributes} if kind else {},
        "duration": "PT1M2.5S" if children else "PT1.5S",
        "status_code": "Unset",
        "child_spans": list(children),
        **more,
    }


def trail_call(id, second, prompt, reply):
    attributes = {
        f"llm.{side}_messages.{number}.message.{key}": value
        for side, turns in (("input", prompt), ("output", [("assistant", reply)]))
        for number, turn in enumerate(turns)
        for key, value in zip(("role", "content"), turn, strict=True)
    }
    return trail_span(id, "LiteLLMModel.__call__", second, "LLM", attributes)


def trail_trace():
    example = {
        "task_id": "q-1",
        "question": ASKED,
        "true_answer": "a quarter past nine",
        "Annotator Metadata": {"Steps": SECRET},
    }
    prompt = [("system", "Use code."), ("user", ASKED)]
    tool = {"tool.name": "timetable", "input.value": '{"port": "Oban"}'}
    crash = {"Name": "exception", "Attributes": {"exception.message": "No such port"}}
    work = [
        trail_call("m1", 1, prompt, "I will look."),
        trail_span("t", "TimetableTool", 4, "TOOL", tool, status_code="Error", events=[crash]),
        trail_call("m2", 7, [*prompt, ("assistant", "I will look.")], ANSWER),
    ]
    agent = trail_span("a", "CodeAgent.run", 0, "AGENT", {"input.value": ASKED}, work)
    logs = [{"body": {"function.arguments": {"example": example}, "function.output": example}}]
    root = trail_span("r", "answer_single_question", 0, None, {}, [agent], logs=logs)
    return {"trace_id": "trail-1", "spans": [root]}


def said(id, role, content, **more):
    source = {"source": "generate"} if role == "assistant" else {}
    return {"id": id, "role": role, "content": content, **source, **more}


def event(kind, second, **more):
    return {"event": kind, "timestamp": at(second), "completed": at(second + 2), **more}


def model_event(second, prompt, reply, **more):
    return event("model", second, input=prompt, output={"choices": [{"message": reply}]}, **more)


def calling(id, function, **arguments):
    call = {"id": f"call-{id}", "function": function, "arguments": arguments}
    return said(id, "assistant", "", tool_calls=[call])


def inspect_sample(**changes):
    error = {"type": "timeout", "message": "Too slow"}
    picture = {"type": "image", "image": "attachment://picture"}
    messages = [
        said("s", "system", "Use the timetable."),
        said("u", "user", [{"type": "text", "text": ASKED}, picture]),
        calling("a1", "timetable", port="Oban"),
        said("r", "tool", "", tool_call_id="call-a1", function="timetable", error=error),
        said("a2", "assistant", "attachment://answer"),
    ]
    events = [
        model_event(1, messages[:2], messages[2]),
        event("tool", 4, id="call-a1", function="timetable", result="", error=error),
        model_event(7, [], messages[4], input_refs=[[0, 4]]),
        event("span_begin", 10, id="grading", type="scorer", name="judge"),
        model_event(
            10, [said("q", "user", SECRET)], said("g", "assistant", "I"), span_id="grading"
        ),
    ]
    return {
        "id": "ferry",
        "epoch": 1,
        "input": ASKED,
        "target": "9:15",
        "messages": messages,
        "events": events,
        "events_data": {"messages": messages},
        "attachments": {"answer": ANSWER, "picture": "data:image/png;base64,AAAA"},
        "scores": {"judge": {"value": "I", "explanation": SECRET}},
        "metadata": {"solution": SECRET},
        **changes,
    }


def inspect_team_sample():
    asked, request = said("u", "user", ASKED), said("v", "user", "Find the time.")
    call, found = calling("a1", "surfer", input="Find the time."), said("b", "assistant", PAGE)
    result = said("r", "tool", PAGE, tool_call_id="call-a1", function="surfer")
    answer = said("a2", "assistant", ANSWER)
    events = [
        event("span_begin", 0, id="outer", type="agent", name="boss"),
        model_event(1, [asked], call, span_id="outer"),
        event("tool", 4, id="call-a1", function="surfer", result=PAGE, span_id="outer"),
        event("span_begin", 4, id="inner", parent_id="outer", type="agent", name="surfer"),
        model_event(5, [request], found, span_id="inner"),
        model_event(9, [asked, call, result], answer, span_id="outer"),
    ]
    return inspect_sample(messages=[asked, call, result, answer], events=events)


def inspect_log(*samples):
    header = {"version": 2, "status": "success", "eval": {"task": "ferries", "model": "small"}}
    return header | ({"samples": list(samples)} if samples else {})


SAMPLES = {
    "langsmith-runs.json": runs(),
    "langsmith-nested.json": nested_runs(),
    "langsmith-events.jsonl": lines(*run_events()),
    "langfuse-download.json": {"trace": langfuse_trace(), "observations": observations()},
    "langfuse-api.json": langfuse_trace() | {"observations": observations()},
    "langfuse-observations.jsonl": lines(*observations()),
    "trail.json": trail_trace(),
    "inspect.json": inspect_log(inspect_sample(), inspect_sample(epoch=2)),
    "inspect-team.json": inspect_log(inspect_team_sample()),
}


def outline(log):
    return [(step.agent, step.kind, step.content) for step in log.steps]


def visible(log):
    return log.model_dump_json(exclude={"references"})
