"""People's text in Markdown, where it must stay text."""

import re
from collections.abc import Iterable, Sequence

_MARKUP = re.compile(r"[\\`*_\[\]<>#|&~$]|^[-+=:]|(?<=\d)[.)](?= |\Z)")
_URL = re.compile(r"https?://[^\s<>|\x00-\x1f]+")


def one_line(text: str) -> str:
    return " ".join(text.split())


def is_url(text: str) -> bool:
    return _URL.fullmatch(text) is not None


def plain(text: str) -> str:
    """One line that shows as it was typed, in a heading, a sentence or a table."""
    text = one_line(text)
    return f"<{text}>" if is_url(text) else _MARKUP.sub(r"\\\g<0>", text)


def paragraphs(text: str) -> list[str]:
    return [plain(paragraph) for paragraph in re.split(r"\n\s*\n", text) if paragraph.strip()]


def fenced(text: str, language: str) -> str:
    fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", text)))
    return f"{fence}{language}\n{text.strip()}\n{fence}"


def table(header: Sequence[str], rows: Iterable[Sequence[str | int]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    cells = ([f"{cell:,}" if isinstance(cell, int) else cell for cell in line] for line in lines)
    return "\n".join(f"| {' | '.join(line)} |" for line in cells)
