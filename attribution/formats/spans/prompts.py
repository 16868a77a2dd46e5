"""Which of a prompt's messages are turns of the conversation, and which only its context."""

from collections.abc import Iterator
from dataclasses import replace

from attribution.formats.conversations.messages import Message
from attribution.formats.conversations.transcript import Transcript

_SHORTEST_QUOTE = 80
_STEPS_QUOTED = 12
_RELAYED = "For context:"  # how Google ADK tells one agent what the others did


def sorted_prompt(messages: list[Message], told: Transcript, *, first: bool) -> Iterator[Message]:
    """Context gets the role "system", which a transcript keeps as `model_input` and not as a step.

    Programs speak as "user" too: to fill a template, or to pass on what another agent said. So
    after the first call, a user's words are a turn only if they answer a reply in the log.
    """
    leading = True
    answers_a_reply = False
    for message in messages:
        if leading and message.role != "system":
            leading = False
            yield Message("user")  # empty, so that no context is taken for the instructions
        if message.role == "assistant":
            answers_a_reply = bool(message.calls) or told.holds(message.text)
            is_turn = first or bool(message.calls)
        elif first:
            task = told.task.strip()
            is_turn = not (task and task in message.text and task != message.text.strip())
        else:
            is_turn = answers_a_reply and not message.text.startswith(_RELAYED)
        if is_turn or message.results or message.role == "system":
            yield message
        else:
            yield replace(message, role="system", name=message.name or message.role)


def pointer(step: int) -> str:
    return f"[the text of step {step}]"


def point_to_quoted_steps(told: Transcript) -> None:
    """Where the last step's input quotes a recent step whole, say so instead of repeating it."""
    steps, last = told.steps, told.steps[-1]
    if not last.get("model_input"):
        return
    quoted = []
    for number in range(max(len(steps) - 1 - _STEPS_QUOTED, 0), len(steps) - 1):
        results = (call.get("result") or "" for call in steps[number]["tool_calls"][:1])
        text = (steps[number]["content"] or "".join(results)).strip()
        if len(text) >= _SHORTEST_QUOTE and text in last["model_input"]:
            last["model_input"] = last["model_input"].replace(text, pointer(number))
            told.pasted.quotes(text, number)
            quoted.append({"first": number, "last": number})
    ranges: list[dict[str, int]] = []
    for seen in sorted([*last["saw"], *quoted], key=lambda seen: seen["first"]):
        if ranges and seen["first"] <= ranges[-1]["last"] + 1:
            ranges[-1]["last"] = max(ranges[-1]["last"], seen["last"])
        else:
            ranges.append(seen)
    last["saw"] = ranges
