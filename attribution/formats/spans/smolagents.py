"""smolagents writes its task, its agents' names and its tools' results into the prompt's words."""

import re
from collections.abc import Iterable
from dataclasses import replace

from attribution.formats.conversations.messages import Call, Message, Result

_TASK = "New task:\n"
_NAMED = re.compile(r"You're a helpful agent named '([^'\n]{1,100})'\.\nYou have been submitted")
_CALLED = re.compile(r"Calling tools:\n\[\{'id': [^{]{1,200}\{'name': '([^']{1,100})'")
_ONE_CALL = re.compile(
    r"Calling tools:\n\[\{'id': '([^']{1,100})', 'type': 'function', "
    r"'function': \{'name': '([^']{1,100})', 'arguments': (.*)\}\}\]"
)
_RESULT = re.compile(r"(?:Call id: \S+\n)?(Observation|Error):\n")


def with_results(messages: list[Message]) -> list[Message]:
    read = list(messages)
    for number, message in enumerate(messages[1:], 1):
        call = _ONE_CALL.fullmatch(message.text)
        # Running code is no further call: the step before already shows that code.
        if call and call[2] != "python_interpreter" and "}}, {'id': " not in call[3]:
            read[number] = Message("assistant", calls=(Call(call[2], call[3], call[1]),))
        elif message.role == "tool-call":
            read[number] = replace(message, role="assistant")
        found = _RESULT.match(message.text) if message.role != "assistant" else None
        if found and (called := _CALLED.search(messages[number - 1].text)):
            status = "error" if found[1] == "Error" else None
            result = Result(message.text[found.end() :], called[1], status=status)
            read[number] = Message("tool", results=(result,))
    return read


def task_in(messages: Iterable[Message]) -> str:
    said = _first_request(messages)
    return said.removeprefix(_TASK) if said.startswith(_TASK) else ""


def agent_in(messages: Iterable[Message]) -> str:
    found = _NAMED.search(_first_request(messages))
    return found[1].strip() if found else ""


def _first_request(messages: Iterable[Message]) -> str:
    return next((message.text for message in messages if message.role == "user"), "")
