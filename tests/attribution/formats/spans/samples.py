"""One small run, in each layout that a trace comes in."""

import base64
import json
from datetime import UTC, datetime

from tests.attribution.formats.samples import lines

TRACE = "0af7651916cd43dd8448eb211c80319c"
EPOCH = 1_750_000_000
TASK = "When does the ferry leave?"


def row(number, parent, name, start, end, attributes=None, *, trace=TRACE, **more):
    return {
        "trace_id": trace,
        "span_id": f"{number:016x}",
        "parent_span_id": f"{parent:016x}" if parent else None,
        "name": name,
        "start_time": int((EPOCH + start) * 1000) * 10**6,
        "end_time": int((EPOCH + end) * 1000) * 10**6,
        "attributes": attributes or {},
        **more,
    }


def says(role, text):
    return {"role": role, "parts": [{"type": "text", "content": text}]}


def calls(name, call_id=None, **arguments):
    part = {"type": "tool_call", "id": call_id, "name": name, "arguments": arguments}
    return {"role": "assistant", "parts": [part]}


def returns(call_id, text):
    part = {"type": "tool_call_response", "id": call_id, "response": text}
    return {"role": "tool", "parts": [part]}


def chat(inputs, *outputs):
    return {
        "gen_ai.operation.name": "chat",
        "gen_ai.input.messages": json.dumps(inputs),
        "gen_ai.output.messages": json.dumps(outputs),
    }


def agent(name):
    return {"gen_ai.operation.name": "invoke_agent", "gen_ai.agent.name": name}


def tool(name, result=None, **arguments):
    return {
        "gen_ai.operation.name": "execute_tool",
        "gen_ai.tool.name": name,
        "gen_ai.tool.call.arguments": json.dumps(arguments),
        **({} if result is None else {"gen_ai.tool.call.result": result}),
    }


def team_run(trace=TRACE):
    asked = [says("system", "Plan."), says("user", TASK)]
    ask = calls("ask_surfer", "c1", query="Find the timetable.")
    briefed = [says("system", "Surf."), says("user", "Find the timetable.")]
    fetch = calls("fetch", "c2", page="winter")
    failed = [*briefed, fetch, returns("c2", "Error: gone")]
    answered = [*asked, ask, returns("c1", "Perhaps 7:40.")]
    gone = {"exception.type": "HTTPError", "exception.message": "gone"}
    failure = {
        "status": {"code": "ERROR", "message": "HTTPError: gone"},
        "events": [{"name": "exception", "attributes": gone}],
    }
    rows = [
        row(1, 0, "invoke_agent Planner", 0, 10, agent("Planner")),
        row(2, 1, "chat", 0, 1, chat(asked, ask)),
        row(3, 1, "execute_tool", 1, 8, tool("ask_surfer", "Perhaps 7:40.")),
        row(4, 3, "invoke_agent Surfer", 2, 7, agent("Surfer")),
        row(5, 4, "chat", 2, 3, chat(briefed, fetch)),
        row(6, 4, "execute_tool", 3, 5, tool("fetch", page="winter"), **failure),
        row(7, 6, "GET", 3, 4, {"http.method": "GET"}, status={"code": "ERROR"}),
        row(8, 4, "chat", 5, 7, chat(failed, says("assistant", "Perhaps 7:40."))),
        row(9, 1, "chat", 8, 10, chat(answered, says("assistant", "At 7:40."))),
    ]
    return [{**span, "trace_id": trace} for span in rows]


def _pairs(attributes):
    return [{"key": key, "value": {"stringValue": value}} for key, value in attributes.items()]


def in_base64(hexadecimal):
    return base64.b64encode(bytes.fromhex(hexadecimal)).decode()


def otlp(rows, spell=str, batches="resourceSpans", scopes="scopeSpans"):
    spans = [
        {
            "traceId": spell(span["trace_id"]),
            "spanId": spell(span["span_id"]),
            "parentSpanId": spell(span["parent_span_id"] or ""),
            "name": span["name"],
            "startTimeUnixNano": str(span["start_time"]),
            "endTimeUnixNano": str(span["end_time"]),
            "attributes": _pairs(span["attributes"]),
            "status": {**span["status"], "code": 2} if "status" in span else {},
            "events": [
                {**event, "attributes": _pairs(event["attributes"])}
                for event in span.get("events", [])
            ],
        }
        for span in rows
    ]
    return {batches: [{"resource": {}, scopes: [{"spans": spans}]}]}


def jaeger(rows):
    def tags(attributes):
        return [{"key": key, "value": value} for key, value in attributes.items()]

    spans = [
        {
            "traceID": span["trace_id"].lstrip("0"),
            "spanID": span["span_id"],
            "operationName": span["name"],
            "references": [{"refType": "CHILD_OF", "spanID": span["parent_span_id"]}],
            "startTime": span["start_time"] // 1000,
            "duration": (span["end_time"] - span["start_time"]) // 1000,
            "tags": tags({**span["attributes"], "error": "status" in span}),
            "logs": [
                {"fields": tags({"event": event["name"], **event["attributes"]})}
                for event in span.get("events", [])
            ],
        }
        for span in rows
    ]
    return {"data": [{"traceID": rows[0]["trace_id"], "spans": spans, "processes": {}}]}


def console(rows):
    spans = (
        {
            "name": span["name"],
            "context": {"trace_id": f"0x{span['trace_id']}", "span_id": f"0x{span['span_id']}"},
            "parent_id": span["parent_span_id"] and f"0x{span['parent_span_id']}",
            "start_time": datetime.fromtimestamp(span["start_time"] / 1e9, UTC).isoformat(),
            "end_time": datetime.fromtimestamp(span["end_time"] / 1e9, UTC).isoformat(),
            "status": {"status_code": "ERROR" if "status" in span else "UNSET"},
            "attributes": span["attributes"],
            "events": span.get("events", []),
        }
        for span in rows
    )
    return "\n".join(json.dumps(span, indent=4) for span in spans)


def phoenix(rows):
    return [
        {
            "name": span["name"],
            "context.trace_id": span["trace_id"],
            "context.span_id": span["span_id"],
            "parent_id": span["parent_span_id"],
            "start_time": span["start_time"] // 10**6,
            "end_time": span["end_time"] // 10**6,
            "status_code": "ERROR" if "status" in span else "UNSET",
            "events": span.get("events", []),
            "attributes.llm.input_messages": None,
            "attributes.gen_ai": {k.removeprefix("gen_ai."): v for k, v in attributes.items()},
        }
        for span in rows
        for attributes in [{k: v for k, v in span["attributes"].items() if "gen_ai" in k}]
        if attributes
    ]


SAMPLES = {
    "spans_otlp.json": otlp(team_run()),
    "spans_collector.jsonl": lines(*(otlp([span], in_base64) for span in reversed(team_run()))),
    "spans_tempo.json": otlp(team_run(), batches="batches", scopes="instrumentationLibrarySpans"),
    "spans_jaeger.json": jaeger(team_run()),
    "spans_flat.json": team_run(),
    "spans_console.txt": console(team_run()),
    "spans_phoenix.json": phoenix(team_run()),
}
