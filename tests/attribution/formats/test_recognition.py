"""Files that look like more than one format."""

import pytest

from tests.attribution.formats.samples import lines, read

CALL = {"id": "c", "type": "function", "function": {"name": "search", "arguments": "{}"}}
CHAT = [
    {"role": "user", "content": "When?"},
    {"role": "assistant", "content": None, "tool_calls": [CALL]},
    {"role": "tool", "tool_call_id": "c", "content": "7:40"},
]


@pytest.mark.parametrize(
    "fields",
    [{"question": "When?", "history": CHAT}, {"task": "When?", "steps": 3, "messages": CHAT}],
)
def test_messages_under_a_benchmarks_keys_keep_their_tool_calls(fields):
    [log] = read(fields).logs
    assert log.steps[1].tool_calls[0].name == "search"


def test_a_list_of_messages_a_line_is_a_log_a_line_and_a_message_a_line_is_one_log():
    assert [len(log.steps) for log in read(lines(CHAT, CHAT[:2], CHAT)).logs] == [3, 2, 3]
    assert [len(log.steps) for log in read(lines(*CHAT)).logs] == [3]
