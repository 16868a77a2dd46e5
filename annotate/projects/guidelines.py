"""Versions of the guidelines, and what differs between two of them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Literal

from annotate.projects.models import Guidelines, Member, Project
from annotate.projects.queries import offered_categories
from annotate.refusals import NotFound

# Each character of Chinese or Japanese is a word, since they put no spaces between words.
_WORD = re.compile(r"\s+|[\u2e80-\u9fff]|[^\s\u2e80-\u9fff]+")
_MOST_WORD_PAIRS = 250_000


@dataclass(frozen=True)
class Passage:
    kind: Literal["kept", "removed", "added"]
    text: str


def keep_version(project: Project, note: str = "") -> bool:
    """Store a version if anything differs from the last, and say whether. Hold the lock."""
    categories = list(offered_categories(project).values("name", "description"))
    last = project.versions.first()
    if last and (last.text, last.categories) == (project.guidelines, categories):
        return False
    project.guidelines_version = last.version + 1 if last else 1
    project.save(update_fields=["guidelines_version"])
    project.versions.create(
        version=project.guidelines_version,
        text=project.guidelines,
        categories=categories,
        note=note,
    )
    return True


def version_of(project: Project, number: int) -> Guidelines:
    if found := project.versions.filter(version=number).first():
        return found
    raise NotFound(f"The guidelines have versions 1 to {project.guidelines_version}.")


def has_news(member: Member) -> bool:
    """Someone who has not begun yet needs the guidelines, and not their history."""
    return 0 < member.guidelines_seen < member.project.guidelines_version


def begin(member: Member) -> None:
    """With their first log, a person is shown the guidelines as they stand."""
    if not member.guidelines_seen:
        acknowledge(member, member.project.guidelines_version)


def acknowledge(member: Member, number: int) -> None:
    """`number` is the version that they were shown, which may no longer be the latest."""
    version_of(member.project, number)
    Member.objects.filter(pk=member.pk, guidelines_seen__lt=number).update(guidelines_seen=number)
    member.guidelines_seen = max(member.guidelines_seen, number)


def differences(old: Guidelines, new: Guidelines) -> list[Passage]:
    """Line by line, and word by word where lines were rewritten."""
    return list(_compare(_lines(old), _lines(new), refine=True))


def _lines(guidelines: Guidelines) -> list[str]:
    lines = guidelines.text.rstrip().splitlines()
    if guidelines.categories:
        lines += ["", "Categories"] if lines else ["Categories"]
        lines += [
            ": ".join(filter(None, (each["name"], each["description"])))
            for each in guidelines.categories
        ]
    return [f"{line}\n" for line in lines]


def _compare(old: list[str], new: list[str], *, refine: bool) -> Iterator[Passage]:
    for tag, i, j, k, m in SequenceMatcher(None, old, new).get_opcodes():
        before, after = "".join(old[i:j]), "".join(new[k:m])
        if tag == "equal":
            yield Passage("kept", before)
        elif refine and (words := _words_if_alike(before, after)):
            yield from _compare(*words, refine=False)
        else:
            if before:
                yield Passage("removed", before)
            if after:
                yield Passage("added", after)


def _words_if_alike(before: str, after: str) -> tuple[list[str], list[str]] | None:
    old, new = _WORD.findall(before), _WORD.findall(after)
    if len(old) * len(new) > _MOST_WORD_PAIRS:  # comparing them would hold up the page
        return None
    one, other = ([word for word in words if word.strip()] for words in (old, new))
    return (old, new) if SequenceMatcher(None, one, other).ratio() >= 0.5 else None
