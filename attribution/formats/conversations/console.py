"""What AutoGen, Magentic-One and AG2 print, alone or inside a run of AutoGenBench, as in MAST."""

import posixpath
import re
from collections.abc import Iterator
from typing import Any

from attribution.formats.conversations import addressed_turns, console_turns
from attribution.formats.conversations.autogen import team_fields
from attribution.formats.conversations.chat_files import require_few_enough
from attribution.formats.digging import name_in
from attribution.formats.documents import Document
from attribution.formats.log_format import Draft, LogFormat
from attribution.formats.problems import Refusal, quoted
from attribution.formats.sources import Origin

_START = "SCENARIO.PY STARTING !#!#"
_HARNESS = re.compile(r"(?:SCENARIO\.PY|RUN\.SH) (?:STARTING|COMPLETE|RUNTIME: \d+) !#!#")
# Colours, and the images that iTerm shows inline.
_ESCAPES = re.compile(r"\x1b\[[0-9;]{0,20}[mK]")
_INLINE_IMAGE = re.compile(r"\x1b\]1337;File=[^\a\x1b]*+\a?")
_SPEAKER = re.compile(r"-{10} (?:[\w.-]+|\w+(?:\[\w+\])? \([\w .-]+\)) -{10}")
_TELLING = re.compile(r"-{10} (?:[uU]ser|MagenticOneOrchestrator|\w+(?:Message|Event) \(.+\)) ")
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_QUOTING_SUFFIXES = (".md", ".mdx", ".rst", ".py", ".html", ".sh")
_BYTES_A_LINE = 32
"""What even an empty line costs to hold."""
_COMPANIONS = {"task": "prompt.txt", "expected_answer": "expected_answer.txt"}


def _recognises(document: Document) -> bool:
    if document.is_json:
        return False
    lines = [line.strip() for line in _plain(document.head).strip().splitlines()]
    speakers = [line for line in lines if _SPEAKER.fullmatch(line)]
    opens = bool(lines) and (lines[0] in speakers or addressed_turns.HEADER.fullmatch(lines[0]))
    if not opens and document.origin.suffix in _QUOTING_SUFFIXES:
        return False
    return (
        any(map(_HARNESS.fullmatch, lines))
        or any(map(_TELLING.match, speakers))
        or (bool(opens) and len(speakers) > 1)
        or (addressed_turns.RULE in lines and any(map(addressed_turns.HEADER.fullmatch, lines)))
    )


def _read(document: Document) -> Iterator[Draft | Refusal]:
    lines, benchmarked = _run(document)
    addressed = _is_addressed(lines)
    header = addressed_turns.HEADER if addressed else console_turns.HEADER
    headers = sum(1 for line in lines if header.fullmatch(line.strip()))
    require_few_enough(headers - 1, document.limits)  # the last may be a footer
    if addressed:
        turns, facts = addressed_turns.addressed_turns(lines)
    else:
        turns, facts = console_turns.console_turns(lines, count_footers=benchmarked)
    # Fetched even for a run that is refused, so that they are not reported as strays.
    beside = {name: _text(document.beside(file)) for name, file in _COMPANIONS.items()}
    if not turns:
        last = next((line.strip() for line in reversed(lines) if line.strip()), "")
        yield Refusal("no agent speaks in it" + (f"; it ends with {quoted(last)}" if last else ""))
        return
    fields = {**team_fields(turns), "metadata": facts}
    if benchmarked or document.origin.stem == "console_log":
        fields |= {name: text for name, text in beside.items() if text}
    yield _filed(fields, document.origin)


def _run(document: Document) -> tuple[list[str], bool]:
    """The lines without a benchmark's own, and whether there were such."""
    lines: list[str] = []
    started = False
    for line in document.lines():
        if max(document.chars_read, len(lines) * _BYTES_A_LINE) > document.limits.log_bytes:
            raise Refusal(f"the log is larger than {document.limits.describe('log_bytes')}")
        if not started and _START in line:
            lines, started = [], True
        elif not _HARNESS.fullmatch(line.strip()):
            lines += _plain(line).splitlines() or [""]
    return lines, started


def _plain(text: str) -> str:
    return _INLINE_IMAGE.sub("[image]", _ESCAPES.sub("", text))


def _is_addressed(lines: list[str]) -> bool:
    for line in map(str.strip, lines):
        if console_turns.HEADER.fullmatch(line):
            return False
        if addressed_turns.HEADER.fullmatch(line):
            return True
    return False


def _text(document: Document | None) -> str:
    return "\n".join(document.lines()).strip() if document else ""


def _filed(fields: dict[str, Any], origin: Origin) -> Draft:
    """AutoGenBench files a run as `scenario/task/repetition/console_log.txt`."""
    *above, _, _ = ["", "", *posixpath.normpath(f"/{origin.name}").split("/")]
    scenario, task = (re.sub(r"\.(zip|tar|tgz|tar\.gz)\Z", "", name) for name in above[-2:])
    if origin.stem != "console_log" or not origin.folder.isdecimal() or not task:
        return Draft(fields)
    # Such a folder is named by GAIA's id for the task, which Who&When uses too.
    named = {"split": name_in(scenario), "task_id": task if _UUID.fullmatch(task) else None}
    return Draft(fields | named, name=f"{task}/{origin.folder}/{origin.stem}")


FORMAT = LogFormat("autogen-console", _recognises, _read, tuple(_COMPANIONS.values()))
