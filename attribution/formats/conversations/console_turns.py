"""What AutoGen's `Console` prints: a line of dashes that names the speaker, then the message."""

import re
from dataclasses import replace

from attribution.formats.conversations.autogen_events import event_turn
from attribution.formats.conversations.printed_calls import printed_list
from attribution.formats.conversations.turns import Turn

HEADER = re.compile(r"-{10} (.+) -{10}")

_TYPED = re.compile(r"(\w+)(?:\[\w+\])? \((.+)\)")
_TOKENS = re.compile(r"\[Prompt tokens: \d+, Completion tokens: \d+\]")
_FACT = re.compile(r"(Number of (?:inner )?messages|Finish reason|Total \w+ tokens|Duration): (.*)")
_KEPT_FACTS = {"Finish reason": "stop_reason", "Duration": "duration"}


def console_turns(lines: list[str], *, count_footers: bool) -> tuple[list[Turn], dict[str, str]]:
    """The turns, and the facts of the last footer.

    With `count_footers` one that more turns follow is a turn too, as MP-Bench numbers them.
    """
    blocks: list[tuple[str, list[str]]] = []
    for line in lines:
        if header := HEADER.fullmatch(line.strip()):
            blocks.append((header[1].strip(), []))
        elif blocks and not _TOKENS.fullmatch(line.strip()):
            blocks[-1][1].append(line)
    kept: list[tuple[str, list[str]]] = []
    facts: dict[str, str] = {}
    for number, (speaker, body) in enumerate(blocks, 1):
        found = [fact for line in body if (fact := _FACT.fullmatch(line.strip()))]
        if speaker != "Summary" or not found:
            kept.append((speaker, body))
            continue
        facts = {_KEPT_FACTS[fact[1]]: fact[2] for fact in found if fact[1] in _KEPT_FACTS}
        if count_footers and number < len(blocks):
            kept.append(("StopMessage (system)", body))
        elif kept:
            # What the program printed afterwards, such as its answer or a traceback.
            kept[-1][1].extend(line for line in body if not _FACT.fullmatch(line.strip()))
    return [_turn(speaker, "\n".join(body).strip()) for speaker, body in kept], facts


def _turn(speaker: str, text: str) -> Turn:
    typed = _TYPED.fullmatch(speaker)
    is_typed = typed and typed[1].endswith(("Message", "Event"))
    kind, source = typed.groups() if typed and is_typed else ("", speaker)
    objects, rest = printed_list(text)
    kind = "" if kind == "CodeExecutionEvent" else kind  # printed as plain text
    turn = event_turn({"type": kind, "source": source, "content": objects or text})
    return replace(turn, message=replace(turn.message, text=rest)) if objects else turn
