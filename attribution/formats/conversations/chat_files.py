"""Finds the conversations in a JSON file, however they are wrapped."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice
from typing import Any

from attribution.formats.conversations.autogen_events import is_chunk, is_event
from attribution.formats.conversations.messages import read_message
from attribution.formats.digging import object_in, unwrapped
from attribution.formats.documents import Document
from attribution.formats.fields import Note
from attribution.formats.limits import Limits
from attribution.formats.log_format import Draft
from attribution.formats.problems import Refusal
from attribution.formats.records import Record
from attribution.formats.spelling import plain_key

_LISTS = (
    *("messages", "traj", "chat_history", "message_thread", "trajectory", "history"),
    *("conversation", "conversations", "contents", "input"),
)
_WRAPPERS = ("request", "body", "params", "task_result", "llm_context", "values")
_SAMPLED_ITEMS = 50


@dataclass(frozen=True)
class Chat:
    items: list[Any]
    fields: dict[str, Any]
    """What stands beside the list of messages."""


def is_message(item: Any) -> bool:
    return is_event(item) or read_message(item) is not None


def require_few_enough(messages: int, limits: Limits) -> None:
    """Checked before the steps are made, which would take much memory."""
    if messages > limits.steps:
        raise Refusal(f"the log has more steps than {limits.describe('steps')}")


def chat_in(value: Any) -> Chat | None:
    if isinstance(value, list):
        return Chat(value, {})
    fields = {plain_key(key): item for key, item in object_in(value).items()}
    lists = [items for key in _LISTS if isinstance(items := unwrapped(fields.get(key)), list)]
    if lists:
        return Chat(next(filter(_are_messages, lists), lists[0]), fields)
    if isinstance(fields.get("input"), str) and "model" in fields:
        return Chat([{"role": "user", "content": fields["input"]}], fields)
    # A saved AutoGen team has the whole run with its manager, and only parts with each agent.
    states = map(object_in, object_in(fields.get("agent_states")).values())
    managers = [state for state in states if "message_thread" in state]
    for inner in (*managers, *(fields.get(key) for key in _WRAPPERS)):
        if isinstance(inner, dict) and (chat := chat_in(inner)):
            return replace(chat, fields={**fields, **chat.fields})
    return None


def sampled_chats(document: Document) -> Iterator[Chat]:
    """The beginnings of the first conversations."""
    values = [record.value for record in document.sample if isinstance(record, Record)]
    for chat in [Chat(values, {})] if _is_bare_list(document) else map(chat_in, values):
        if chat and _are_messages(chat.items):
            yield replace(chat, items=chat.items[:_SAMPLED_ITEMS])


def one_log_a_chat(
    convert: Callable[[Chat, Note], dict[str, Any]],
) -> Callable[[Document], Iterator[Draft | Refusal]]:
    def read(document: Document) -> Iterator[Draft | Refusal]:
        records = _as_lists(document) if _is_bare_list(document) else _with_responses(document)
        first = list(islice(records, 2))
        several = len(first) > 1
        for position, record in enumerate(chain(first, records), 1):
            if isinstance(record, Refusal):
                yield record
                continue
            place = record.place if several else ""
            try:
                if not (chat := chat_in(record.value)):
                    raise Refusal('there is no list of "messages"')
                chat = replace(chat, items=[item for item in chat.items if not is_chunk(item)])
                require_few_enough(len(chat.items), document.limits)
                fields = convert(chat, partial(document.notes.add, place=place))
                yield Draft(fields, place, str(position) if several else "")
            except Refusal as refusal:
                yield Refusal(refusal.cause, place)

    return read


def _are_messages(items: list[Any]) -> bool:
    sample = items[:_SAMPLED_ITEMS]
    return bool(sample) and 2 * sum(map(is_message, sample)) >= len(sample)


def _is_bare_list(document: Document) -> bool:
    values = [record.value for record in document.sample if isinstance(record, Record)]
    return _are_messages(values) and not any(
        (chat := chat_in(value)) and not is_message(value) and _are_messages(chat.items)
        for value in values
    )


def _as_lists(document: Document) -> Iterator[Record | Refusal]:
    """A list that lost a message is refused, since every later step would be misnumbered."""
    items: list[Any] = []
    limits, start, first = document.limits, 0, None
    for record in document.records():
        if isinstance(record, Refusal):
            yield record
            return
        if first and record.array != first.array:
            yield Record(items, first.place.partition(",")[0])
            items, start, first = [], document.chars_read, None
        first = first or record
        if not is_chunk(record.value):
            items.append(record.value)
        require_few_enough(len(items), limits)
        if document.chars_read - start > limits.log_bytes:
            yield Refusal(f"the log is larger than {limits.describe('log_bytes')}")
            return
    yield Record(items, first.place.partition(",")[0] if first else "")


def _with_responses(document: Document) -> Iterator[Record | Refusal]:
    """A response that follows its request is joined to it."""
    held: Record | Refusal | None = None
    for record in document.records():
        if isinstance(held, Record) and isinstance(record, Record) and _answers(record, held):
            held = Record({**held.value, "response": record.value}, held.place)
            continue
        if held:
            yield held
        held = record
    if held:
        yield held


def _answers(response: Record, request: Record) -> bool:
    fields = object_in(response.value)
    replies = "choices" in fields or "output" in fields or fields.get("role") == "assistant"
    waits = isinstance(request.value, dict) and "response" not in request.value
    return replies and waits and chat_in(fields) is None
