"""A log as the reader shows it.

The page carries every step as plain text, so it is usable at once, but only those in view come
formatted. The browser fetches the other steps' formatting behind the scenes.
"""

import re
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape

import orjson
from django.utils.safestring import SafeString, mark_safe

from annotate.logs import clock, markup
from attribution.logs import Log, Step, ToolCall

LONGEST_FORMATTED = 100_000
_PAGE_CHARS = 1_000_000
_FIRST_SCREEN_LINES = 50
_FOLD_LINES = 44
_FOLDED_LINES = 15
_LINE_CHARS = 90
_COLOURS = 8
_EXCERPT_CHARS = 240
_SHORT_SNAPSHOT = 80
_MARKDOWN = re.compile(r"^\| ?:?-{3,}:? ?\||^\*\*\w[^*\n]{0,80}\*\*", re.M)


@dataclass(frozen=True, slots=True)
class ShownStep:
    number: int
    step: Step
    colour: int
    text: str
    length: int
    lines: int
    html: SafeString | None
    offset: float | None

    @property
    def cut(self) -> bool:
        """Whether the rest of its text loads on demand."""
        return len(self.text) < self.length

    @property
    def folds(self) -> bool:
        return self.cut or self.lines > _FOLD_LINES or self.is_snapshot

    @property
    def is_snapshot(self) -> bool:
        return self.step.kind == "state" and self.length > _SHORT_SNAPSHOT


def shown_steps(log: Log, position: int = 0) -> list[ShownStep]:
    texts = [raw_text(step) for step in log.steps]
    most = _fair_share([len(text) for text in texts])
    colours = agent_colours(step.agent for step in log.steps)
    offsets = clock.offsets(log.steps)
    shown, room = [], _FIRST_SCREEN_LINES
    for number, (step, text) in enumerate(zip(log.steps, texts, strict=True)):
        lines = text.count("\n") + 1 + len(text) // _LINE_CHARS
        html = None
        if number >= position and room > 0:
            room -= (_FOLDED_LINES if lines > _FOLD_LINES else lines) + 2
            html = formatted(step) if len(text) <= most else None
        colour, offset = colours[step.agent], offsets[number]
        shown.append(ShownStep(number, step, colour, text[:most], len(text), lines, html, offset))
    return shown


def raw_text(step: Step) -> str:
    parts = [step.content] if step.content else []
    for call in _calls(step):
        parts += filter(None, [_title(call), _arguments(call), call.result])
    return "\n\n".join(parts)


def formatted(step: Step) -> SafeString | None:
    if len(raw_text(step)) > LONGEST_FORMATTED:
        return None
    parts: list[str] = [_content(step)]
    for call in _calls(step):
        parts.append(f'<div class="call"><p class="heading">{escape(_title(call))}</p>')
        parts += map(_verbatim, filter(None, [_arguments(call), call.result]))
        parts.append("</div>")
    return mark_safe("".join(parts))


def about(step: Step) -> str:
    """Its recipient, kind and tools, in a few words."""
    kind = "" if step.kind == "message" else step.kind.replace("_", " ")
    recipient = f"→ {step.recipient}" if step.recipient else ""
    return " · ".join(filter(None, [recipient, kind, tool_names(step)]))


def tool_names(step: Step) -> str:
    return _shortened(", ".join(dict.fromkeys(call.name for call in step.tool_calls)), 80)


def excerpt(step: Step) -> str:
    text = raw_text(step).strip()
    start = " ".join(text[: _EXCERPT_CHARS * 4].split())
    return _shortened(start + "…" * (len(text) > _EXCERPT_CHARS * 4), _EXCERPT_CHARS)


def agent_colours(names: Iterable[str]) -> dict[str, int]:
    """A name keeps its colour from log to log, unless an earlier speaker here has it."""
    colours: dict[str, int] = {}
    for name in dict.fromkeys(names):
        own = zlib.crc32(name.encode())
        choices = [(own + shift) % _COLOURS for shift in range(_COLOURS)]
        colours[name] = next((c for c in choices if c not in colours.values()), choices[0])
    return colours


def _shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def _calls(step: Step) -> Sequence[ToolCall]:
    """A result's call often only names its tool, which the step's header does too."""
    if step.kind == "tool_result" and len(step.tool_calls) == 1:
        return [call for call in step.tool_calls if call.arguments is not None or call.result]
    return step.tool_calls


def _content(step: Step) -> str:
    # Markdown would eat the indentation and the marks of a file, a diff or a terminal.
    by_machine = step.kind in ("tool_result", "state") and step.content.strip()
    is_json = step.content.lstrip().startswith(("{", "["))
    if by_machine and (is_json or not _MARKDOWN.search(step.content)):
        return _verbatim(step.content)
    return markup.agent_text(step.content)


def _verbatim(text: str) -> str:
    return markup.code_block(text, unescape=True)


def _title(call: ToolCall) -> str:
    return f"Tool: {call.name}" + (f" ({call.status})" if call.status else "")


def _arguments(call: ToolCall) -> str:
    if call.arguments is None or isinstance(call.arguments, str):
        return call.arguments or ""
    return orjson.dumps(call.arguments, option=orjson.OPT_INDENT_2).decode()


def _fair_share(lengths: Sequence[int]) -> int:
    """The most that any step may put on the page, so that only the longest are cut."""
    room = _PAGE_CHARS
    for done, length in enumerate(sorted(lengths)):
        share = room // (len(lengths) - done)
        if length > share:
            return min(share, LONGEST_FORMATTED)
        room -= length
    return LONGEST_FORMATTED
