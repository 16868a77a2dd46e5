"""mini-swe-agent's `.traj.json` files: each message is one step."""

import re
from dataclasses import replace
from typing import Any

from attribution.formats.conversations.message import Call, Message, Result, paragraphs
from attribution.formats.conversations.messages import read_messages
from attribution.formats.conversations.transcript import Transcript, merged
from attribution.formats.digging import (
    iso_time,
    list_in,
    name_in,
    object_in,
    objects_in,
    seconds_in,
    text_in,
)
from attribution.formats.documents import Document
from attribution.formats.fields import Note
from attribution.formats.log_format import LogFormat, one_log_a_record
from attribution.formats.problems import Refusal

_AGENT = "mini-swe-agent"
_COMMAND_OPENS = re.compile(r"```(?:bash|mswea_bash_command)[ \t]*\n")
_RETURN_CODE = re.compile(r"\s*<returncode>(-?[0-9]{1,9})</returncode>")


def _recognises(document: Document) -> bool:
    return any(
        name_in(fields.get("trajectory_format")).startswith(_AGENT) and "messages" in fields
        for fields in document.sampled_objects()
    )


def _convert(fields: dict[str, Any], note: Note) -> dict[str, Any]:
    transcript = Transcript()
    ran_command = False
    for number, item in enumerate(list_in(fields.get("messages"))):
        found = read_messages(item)
        if not found:
            raise Refusal(f'item {number} of "messages" is no message')
        message = found[0] if len(found) == 1 else merged(found)
        extra = object_in(object_in(item).get("extra"))
        if message.role == "system":
            transcript.instructions.setdefault(_AGENT, message.text)
        elif message.role == "exit":
            ending = f"Exit: {name_in(extra.get('exit_status'), 'no status')}"
            message = Message("system", paragraphs(ending, message.text))
        elif message.role == "user" and ran_command and "interrupt_type" not in extra:
            message = Message("tool", results=(Result(message.text),))
        ran_command = False
        if message.role == "assistant" and not message.calls:
            message = replace(message, calls=_commands(message.text, extra))
            ran_command = bool(message.calls)
        results = tuple(replace(each, status=_status(each, extra)) for each in message.results)
        time = iso_time(seconds_in(extra.get("timestamp") or object_in(item).get("timestamp")))
        transcript.add(replace(message, results=results), _AGENT, time=time)
    info = object_in(fields.get("info"))
    model = object_in(object_in(info.get("config")).get("model")).get("model_name")
    metadata = {"exit_status": name_in(info.get("exit_status")), "model": name_in(model)}
    return transcript.fields() | {
        "task_id": name_in(fields.get("instance_id")),
        "final_answer": text_in(info.get("submission")) or None,
        "metadata": {name: value for name, value in metadata.items() if value},
    }


def _commands(text: str, extra: dict[str, Any]) -> tuple[Call, ...]:
    if "actions" in extra:
        return tuple(Call("bash", each.get("command")) for each in objects_in(extra["actions"]))
    # Older versions list no actions, and run a reply only if it has exactly one block.
    blocks = _COMMAND_OPENS.split(text)[1:]
    command, closed, _ = blocks[0].partition("\n```") if len(blocks) == 1 else ("", "", "")
    return (Call("bash", command),) if closed else ()


def _status(result: Result, extra: dict[str, Any]) -> str | None:
    written = _RETURN_CODE.match(result.text)
    code = extra.get("returncode", int(written[1]) if written else None)
    return result.status if code is None else "ok" if code == 0 else "error"


FORMAT = LogFormat("mini-swe-agent", _recognises, one_log_a_record(_convert))
