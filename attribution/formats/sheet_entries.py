"""What every reader of labels yields, and the checks on labels that come as JSON."""

import hashlib
from dataclasses import dataclass

from attribution.formats.limits import Limits
from attribution.formats.problems import Refusal, quoted
from attribution.labels import Annotation, GoldLog, Reading
from attribution.logs import NAME_LENGTH

ANNOTATOR_LENGTH = 150
TEXTS = ("reason", "ideal_action", "quote")


@dataclass(frozen=True)
class SheetEntry:
    log: str
    annotation: Annotation
    place: str
    """Its first row, its line, or its file within the sheet's folder."""
    reading: Reading | None = None


@dataclass(frozen=True)
class Sheet:
    file: str
    entries: tuple[SheetEntry, ...]
    gold: tuple[GoldLog, ...] = ()
    """The gold lines that the entries came from, each with the id of the known log."""


def require_storable(annotation: Annotation, limits: Limits) -> None:
    name = annotation.annotator
    if not name.strip():
        raise Refusal("an annotator's name is empty")
    if len(name) > ANNOTATOR_LENGTH:
        raise Refusal(f"the name {quoted(name)} is longer than {ANNOTATOR_LENGTH} characters")
    for mark in annotation.marks:
        whose = f"of step {mark.step} by {quoted(name)}"
        if len(mark.category) > NAME_LENGTH:
            raise Refusal(f"the category {whose} is longer than {NAME_LENGTH} characters")
        for part in TEXTS:
            if (length := len(getattr(mark, part))) > limits.text_chars:
                raise Refusal(
                    f"{quoted(part)} {whose} has {length:,} characters, "
                    f"more than {limits.describe('text_chars')}"
                )


def require_same_length(log: str, known: int, given: int) -> None:
    if known != given:
        raise Refusal(
            f"this log has {given:,} steps and {quoted(log)} has {known:,}, "
            "so the labels are of another log"
        )


class Repeats:
    """Remembers annotations by a digest, since a repeat may come many sheets later."""

    def __init__(self) -> None:
        self._seen: dict[tuple[str, str], tuple[bytes, str]] = {}

    def is_new(self, log: str, annotation: Annotation, place: str) -> bool:
        """Refuses an annotation that contradicts an earlier one."""
        key = log, annotation.annotator
        digest = hashlib.blake2b(annotation.model_dump_json().encode(), digest_size=16).digest()
        if key not in self._seen:
            self._seen[key] = digest, place
            return True
        earlier, earlier_place = self._seen[key]
        if earlier != digest:
            raise Refusal(
                f"differs from {earlier_place}, which is also by "
                f"{quoted(annotation.annotator)} on {quoted(log)}"
            )
        return False
