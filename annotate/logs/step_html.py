"""The markup that repeats for every step. It is built here because template loops are slow."""

from collections.abc import Sequence
from html import escape

from django.utils.safestring import SafeString, mark_safe

from annotate.logs import clock, reading
from annotate.logs.reading import ShownStep

# Not styled as a mark: it is what the source reported, and nobody's judgement.
_ERROR = ' <span class="erred">error</span>'


def outline(steps: Sequence[ShownStep]) -> SafeString:
    return _in_groups("ol", list(map(_outline_row, steps)), 15)


def steps(steps: Sequence[ShownStep]) -> SafeString:
    return _in_groups("div", list(map(_step, steps)), 10)


def _in_groups(tag: str, items: Sequence[str], size: int) -> SafeString:
    """The browser skips a group that is out of view. reader.css knows the two sizes."""
    groups = ("".join(items[start : start + size]) for start in range(0, len(items), size))
    return mark_safe("".join(f"<{tag}>{group}</{tag}>" for group in groups))


def _outline_row(shown: ShownStep) -> str:
    step = shown.step
    about = f"→ {step.recipient}" if step.recipient else _tools(shown) or _kind(shown)
    return (
        f'<li><a href="#step-{shown.number}" tabindex="-1"><i>{shown.number}</i> '
        f"{_agent(shown)} <small>{escape(about)}</small>{_ERROR * step.failed}</a></li>"
    )


def _step(shown: ShownStep) -> str:
    step, number = shown.step, shown.number
    timing = clock.timing(step, shown.offset)
    classes = "step" + " folded" * shown.folds + " formatted" * (shown.html is not None)
    classes += " snapshot" * shown.is_snapshot
    fold = (
        '<button class="fold" tabindex="-1" aria-expanded="false">'
        f"Show all {shown.length:,} characters</button>"
    )
    return (
        f'<article id="step-{number}" class="{classes}" tabindex="-1"{" data-cut" * shown.cut}>'
        f'<header><a href="#step-{number}" tabindex="-1" title="Link to this step">{number}</a> '
        f"{_agent(shown)} <small>{escape(reading.about(step))}</small>{_ERROR * step.failed}"
        f"{timing and f' <small class=timing>{timing}</small>'}</header>"
        f'<div class="text" dir="auto"><div class="raw">{escape(shown.text, quote=False)}</div>'
        f'<div class="set">{shown.html or ""}</div></div>{fold * shown.folds}</article>'
    )


def _agent(shown: ShownStep) -> str:
    return f'<b class="agent c{shown.colour}">{escape(shown.step.agent)}</b>'


def _tools(shown: ShownStep) -> str:
    names = reading.tool_names(shown.step)
    return f"↳ {names}" if names and shown.step.kind == "tool_result" else names


def _kind(shown: ShownStep) -> str:
    return "" if shown.step.kind == "message" else shown.step.kind.replace("_", " ")
