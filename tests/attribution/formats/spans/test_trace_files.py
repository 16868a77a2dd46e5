import json
import random
import re

import pytest
from google.protobuf.json_format import ParseDict
from opentelemetry.proto.trace.v1.trace_pb2 import TracesData

from attribution.formats import Refusal
from attribution.formats.spans.otlp import spans_in, spans_in_protobuf
from attribution.formats.spans.span import Span
from tests.attribution.formats.real_logs import check_real, expectations
from tests.attribution.formats.samples import lines, read
from tests.attribution.formats.spans.samples import (
    SAMPLES,
    TASK,
    TRACE,
    in_base64,
    otlp,
    row,
    team_run,
)
from tests.real_data import needs_real_data


@pytest.mark.parametrize("name", SAMPLES)
def test_every_layout_gives_the_same_conversation(name):
    outcome = read(SAMPLES[name], name)
    [log] = outcome.logs
    assert (outcome.errors, outcome.warnings) == ([], [])
    assert (log.id, log.task, log.final_answer) == (TRACE, TASK, "At 7:40.")
    assert [(a.name, a.instructions) for a in log.agents] == [
        ("Planner", "Plan."),
        ("Surfer", "Surf."),
    ]
    assert [
        (s.agent, s.kind, s.recipient, s.content, s.parent, s.duration, s.failed) for s in log.steps
    ] == [
        ("user", "message", None, TASK, None, None, False),
        ("Planner", "tool_call", "Surfer", "", None, 1, False),
        ("Surfer", "tool_call", None, "", 1, 1, False),
        ("Surfer", "tool_result", None, "HTTPError: gone", 2, 2, True),
        ("Surfer", "message", "Planner", "Perhaps 7:40.", 1, 2, False),
        ("Planner", "tool_result", None, "[the text of step 4]", 1, 7, False),
        ("Planner", "message", None, "At 7:40.", None, 2, False),
    ]
    assert log.steps[2].time == "2025-06-15T15:06:42Z"
    assert log.steps[2].model_input == "[user]\nFind the timetable."
    assert [(seen.first, seen.last) for seen in log.steps[6].saw] == [(0, 1), (5, 5)]


def test_snake_case_keys_read_alike():
    text = json.dumps(otlp(team_run()))
    snake = re.sub(r'"\w+":', lambda key: re.sub("([A-Z])", r"_\1", key[0]).lower(), text)
    assert "resource_spans" in snake
    assert read(snake).logs == read(text).logs != []


def test_interleaved_traces_with_repeated_spans_are_one_log_each():
    other = "f" * 32
    spans = (team_run() + team_run(other)) * 2
    random.Random(1).shuffle(spans)
    logs = {log.id: log.steps for log in read(lines(*(otlp([span]) for span in spans))).logs}
    steps = read(team_run()).logs[0].steps
    assert logs == {TRACE: steps, other: steps}


def test_a_trace_with_no_agents_fails_alone():
    outcome = read([row(1, 0, "GET", 0, 1, {"http.method": "GET"}, trace="ab"), *team_run()])
    assert outcome.ids == [TRACE]
    [error] = outcome.errors
    assert 'trace "ab": no span of the trace is a model call' in error


@pytest.mark.parametrize("bad", ['{"resourceSpans": [', '{"other": 1}'])
def test_a_lost_line_is_an_error_and_casts_doubt_on_the_trace(bad):
    outcome = read(lines(otlp(team_run()[:3]), otlp(team_run()[3:8])) + bad + "\n", "a.jsonl")
    assert ["line 3" in error for error in outcome.errors] == [True]
    assert ["may lack steps" in warning for warning in outcome.warnings] == [True]


def test_a_damaged_span_in_a_list_is_not_passed_over():
    outcome = read({"spans": [*team_run(), {"attributes": {}}]})
    assert outcome.errors == ["runs/a.json: line 1: 1 of its 10 spans have no trace id"]


def test_a_request_with_no_spans_is_an_error():
    assert read({"resourceSpans": []}).errors == ["runs/a.json: the file holds no spans"]


def test_messages_in_log_records_join_their_span():
    def record(name, key, value):
        body = {"kvlistValue": {"values": [{"key": key, "value": {"stringValue": value}}]}}
        return {"traceId": TRACE, "spanId": f"{1:016x}", "eventName": name, "body": body}

    records = [
        record("gen_ai.user.message", "content", TASK),
        record("gen_ai.choice", "message", '{"content": "At 7:40."}'),
    ]
    logged = {"resourceLogs": [{"scopeLogs": [{"logRecords": records}]}]}
    spans = otlp([row(1, 0, "chat", 0, 1, {"gen_ai.operation.name": "chat"})])
    [log] = read(lines(logged, spans, logged)).logs
    assert [step.content for step in log.steps] == [TASK, "At 7:40."]


def test_every_kind_of_value_is_read_from_json_and_from_protobuf():
    values = {
        "text": {"stringValue": "a"},
        "flag": {"boolValue": False},
        "whole": {"intValue": "-7"},
        "real": {"doubleValue": 0.5},
        "bytes": {"bytesValue": "AAE="},
        "list": {"arrayValue": {"values": [{"intValue": 1}, {}]}},
        "map": {"kvlistValue": {"values": [{"key": "k", "value": {"stringValue": "v"}}]}},
    }
    request = otlp(team_run()[5:6], in_base64)
    [fields] = request["resourceSpans"][0]["scopeSpans"][0]["spans"]
    fields["attributes"] = [{"key": key, "value": value} for key, value in values.items()]
    [span] = spans_in(request)
    assert list(span.attributes.values()) == [
        *("a", False, -7, 0.5, "[binary data]", [1, None], {"k": "v"})
    ]
    assert list(spans_in_protobuf(ParseDict(request, TracesData()).SerializeToString())) == [span]
    assert Span.model_validate_json(span.model_dump_json()) == span


def test_broken_protobuf_is_refused():
    with pytest.raises(Refusal, match="not an OTLP trace request"):
        spans_in_protobuf(b"\n\x7f")


@needs_real_data
@pytest.mark.parametrize("folder", ["otel_genai", "openinference"])
def test_real_traces_keep_what_is_known_of_them(folder):
    assert expectations(folder)
    for name, facts in expectations(folder).items():
        check_real(name, facts)
