"""A chat message, whichever tool wrote it."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Call:
    name: str
    arguments: Any = None
    id: str = ""


@dataclass(frozen=True)
class Result:
    text: str
    name: str = ""
    id: str = ""
    """The id of its call."""
    status: str | None = None


@dataclass(frozen=True)
class Message:
    role: str
    """One of system, user, assistant and tool, unless the source has a word of its own."""
    text: str = ""
    name: str = ""
    """Who speaks, where the source says. Never the name of a tool."""
    reasoning: str = ""
    calls: tuple[Call, ...] = ()
    results: tuple[Result, ...] = ()

    @property
    def is_empty(self) -> bool:
        return not (self.text.strip() or self.reasoning or self.calls or self.results)


def paragraphs(*texts: str) -> str:
    return "\n\n".join(text for text in texts if text.strip())
