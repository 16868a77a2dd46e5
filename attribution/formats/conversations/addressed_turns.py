"""What AG2 and AutoGen 0.2 print: `A (to B):`, the message, then a rule."""

import re
from dataclasses import dataclass, field

from attribution.formats.conversations.message import Call, Message, Result, paragraphs
from attribution.formats.conversations.turns import Turn, with_errors_marked
from attribution.formats.digging import name_in

HEADER = re.compile(r"([\w .-]{1,100}) \(to ([\w .-]{1,100})\):")
RULE = "-" * 80

_CALL = re.compile(r"\*{5} Suggested (?:tool|function) [cC]all(?: \(([^()]*)\))?: (.+) \*{5}")
_RESULT = re.compile(r'\*{5} Response from calling (tool|function) [("](.*)[)"] \*{5}')
_STARS = re.compile(r"\*{20,}")
_STOP = re.compile(r">{8} TERMINATING RUN \([^()]*\): (.*)")
_TRACEBACK = "Traceback (most recent call last)"


@dataclass
class _Block:
    speaker: str
    recipient: str
    lines: list[str] = field(default_factory=list)


def addressed_turns(lines: list[str]) -> tuple[list[Turn], dict[str, str]]:
    """The turns, and why the run stopped."""
    blocks: list[_Block] = []
    ruled = True
    for line in lines:
        # Before its message's rule, a header is only being quoted.
        if ruled and (header := HEADER.fullmatch(line.strip())):
            blocks.append(_Block(name_in(header[1]), name_in(header[2])))
            ruled = False
        elif blocks:
            blocks[-1].lines.append(line)
            ruled = ruled or line.strip() == RULE
    stops = [found[1] for line in lines if (found := _STOP.fullmatch(line.strip()))]
    return [_turn(block) for block in blocks], {"stop_reason": stops[-1]} if stops else {}


def _turn(block: _Block) -> Turn:
    lines = block.lines
    end = max((n for n, line in enumerate(lines) if line.strip() == RULE), default=len(lines))
    text: list[str] = []
    parts: list[tuple[re.Match[str], list[str]]] = []
    target = text
    for line in lines[:end]:
        if found := _CALL.fullmatch(line.strip()) or _RESULT.fullmatch(line.strip()):
            target = []
            parts.append((found, target))
        elif target is not text and _STARS.fullmatch(line.strip()):
            target = text
        elif not (parts and target is text and line.strip() == RULE):
            target.append(line)
    calls = tuple(_call(found, body) for found, body in parts if found.re is _CALL)
    results = tuple(_result(found, body) for found, body in parts if found.re is _RESULT)
    said = paragraphs("\n".join(text).strip(), _aftermath(lines[end + 1 :]))
    message = Message("tool" if results else "assistant", said, block.speaker, "", calls, results)
    return with_errors_marked(Turn(message, {"recipient": block.recipient or None}))


def _call(found: re.Match[str], body: list[str]) -> Call:
    arguments = "\n".join(body).strip().removeprefix("Arguments:").strip()
    return Call(name_in(found[2]) or "tool", arguments, found[1] or "")


def _result(found: re.Match[str], body: list[str]) -> Result:
    text = "\n".join(body).strip()
    return Result(text, id=found[2]) if found[1] == "tool" else Result(text, name_in(found[2]))


def _aftermath(lines: list[str]) -> str:
    """Between messages come notices that the next message repeats. Only an ending is kept."""
    endings = (n for n, line in enumerate(lines) if line.startswith((_TRACEBACK, "FINAL ANSWER:")))
    return "\n".join(lines[next(endings, len(lines)) :]).strip()
