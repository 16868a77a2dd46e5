"""What a rule finds, and what a built-in rule is."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from attribution.findings import Quotation
from attribution.methods.rules.turns import Story

_AROUND, _LONGEST = 80, 240


@dataclass(frozen=True)
class Hit:
    step: int
    reason: str
    ideal_action: str
    quotations: tuple[Quotation, ...]


@dataclass(frozen=True)
class BuiltIn:
    name: str
    summary: str
    category: str
    find: Callable[[Story], Iterable[Hit]]
    symptom: bool = False
    """Any other fault may lead to what it finds, so it ranks after them."""


def excerpt(text: str, start: int = 0, end: int = _LONGEST) -> str:
    """These characters, with some of the line around them."""
    end = min(end, start + _LONGEST)
    ahead = text[max(start - _AROUND, 0) : start]
    behind = text[end : end + _AROUND]
    if "\n" in ahead:
        ahead = ahead.rpartition("\n")[2]
    elif start > _AROUND:
        ahead = ahead.partition(" ")[2]
    if "\n" in behind:
        behind = behind.partition("\n")[0]
    elif end + _AROUND < len(text):
        behind = behind.rpartition(" ")[0]
    return (ahead + text[start:end] + behind).strip()


def quote(
    step: int | None, text: str, start: int = 0, end: int = _LONGEST
) -> tuple[Quotation, ...]:
    """Cut from the step's own text, so it is found there.

    The task is no step, and gives none. Nor does a scrap such as "{}", which shows nothing.
    """
    words = excerpt(text, start, end)
    if step is None or not any(map(str.isalnum, words)):
        return ()
    return (Quotation(step=step, text=words, found=True),)


def place(step: int | None) -> str:
    return "the task" if step is None else f"step {step}"
