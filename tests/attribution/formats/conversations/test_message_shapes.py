import json

import pytest

from attribution.formats.conversations.messages import Call, Message, Result, read_messages
from tests.attribution.formats.conversations.samples import called, said

ARGUMENTS = {"port": "Oban"}
CALL = {"id": "c1", "name": "tide"}


def dumped(kind, **fields):
    return {"lc": 1, "type": "constructor", "id": ["langchain", kind], "kwargs": fields}


@pytest.mark.parametrize(
    "value",
    [
        called(("c1", "tide", ARGUMENTS)),
        {"choices": [{"message": called(("c1", "tide", ARGUMENTS))}]},
        {
            "output": [
                {
                    "type": "function_call",
                    **CALL,
                    "id": "x",
                    "call_id": "c1",
                    "arguments": ARGUMENTS,
                }
            ]
        },
        said("assistant", [{"type": "tool_use", **CALL, "input": ARGUMENTS}]),
        said("assistant", [{"toolUse": {"toolUseId": "c1", "name": "tide", "input": ARGUMENTS}}]),
        json.dumps(
            [
                {
                    "role": "assistant",
                    "parts": [{"type": "tool_call", **CALL, "arguments": ARGUMENTS}],
                }
            ]
        ),
        {
            "candidates": [
                {
                    "content": {
                        "role": "model",
                        "parts": [{"functionCall": {**CALL, "args": ARGUMENTS}}],
                    }
                }
            ]
        },
        said(
            "assistant",
            [{"type": "tool-call", "toolCallId": "c1", "toolName": "tide", "input": ARGUMENTS}],
        ),
        dumped(
            "AIMessage",
            content=[{"type": "tool_use", **CALL}],
            tool_calls=[{**CALL, "args": ARGUMENTS}],
        ),
        {"type": "ai", "data": {"content": "", "tool_calls": [{**CALL, "args": ARGUMENTS}]}},
    ],
)
def test_a_call_reads_alike_in_every_spelling(value):
    assert read_messages(value) == [Message("assistant", calls=(Call("tide", ARGUMENTS, "c1"),))]


@pytest.mark.parametrize(
    "value",
    [
        said("tool", "High", tool_call_id="c1"),
        {"type": "function_call_output", "call_id": "c1", "output": "High"},
        said(
            "user",
            [
                {
                    "type": "tool_result",
                    "tool_use_id": "c1",
                    "content": [{"type": "text", "text": "High"}],
                }
            ],
        ),
        {"role": "tool", "parts": [{"type": "tool_call_response", "id": "c1", "response": "High"}]},
        {"role": "tool", "parts": [{"type": "tool_call_response", "id": "c1", "result": "High"}]},
        {"role": "user", "parts": [{"functionResponse": {"id": "c1", "response": "High"}}]},
        said(
            "tool",
            [
                {
                    "type": "tool-result",
                    "toolCallId": "c1",
                    "output": {"type": "text", "value": "High"},
                }
            ],
        ),
        dumped("ToolMessage", content="High", tool_call_id="c1", id="m1"),
    ],
)
def test_a_result_reads_alike_in_every_spelling(value):
    (message,) = read_messages(value)
    assert (message.text, message.results) == ("", (Result("High", id="c1"),))


def test_a_tools_rows_are_kept_whole_though_they_look_like_blocks():
    rows = [{"type": "file", "name": "a.txt"}, {"text": "Hi", "author": "Ann"}]
    (message,) = read_messages(said("tool", rows))
    assert json.loads(message.results[0].text) == rows


def test_pictures_are_named_and_not_kept():
    url = "data:image/png;base64," + "A" * 100
    blocks = [
        {"type": "image_url", "image_url": {"url": url}},
        {"type": "text", "text": f"See {url}"},
    ]
    assert read_messages(said("user", blocks))[0].text == "[image]\n\nSee [image]"


def test_a_value_that_is_no_message_is_shown_only_when_a_role_is_given():
    assert read_messages({"city": "Oban"}) == []
    assert read_messages({"city": "Oban"}, "user") == [Message("user", '{"city": "Oban"}')]


def test_blocks_nested_as_deeply_as_json_may_be_are_read():
    content = "core"
    for _ in range(99):
        content = [{"type": "text", "text": ""}, {"type": "tool_result", "content": content}]
    assert read_messages(said("user", content))[0].results[0].text == "core"
