"""A file as a format's reader sees it."""

import posixpath
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import chain
from typing import Any

from attribution.formats.decoding import REPLACED, binary_kind, decode, preview, split_lines
from attribution.formats.limits import Limits
from attribution.formats.problems import Notes, Refusal, listed, quoted
from attribution.formats.records import Record, looks_like_json, read_records
from attribution.formats.sources import Source
from attribution.formats.spelling import plain_key
from attribution.formats.text import clean_text

_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_MOST_SAMPLED = 50
_SAMPLED_CHARS = 2**20


class Document:
    """Look at `head` and `sample` freely, then read it once, as `records` or as `lines`."""

    def __init__(
        self, source: Source, limits: Limits, fetch: Callable[[str], Source | None] | None = None
    ) -> None:
        self._fetch = fetch
        self.origin = source.origin
        self.limits = limits
        self.notes = Notes(source.origin.name)
        self.binary_kind = binary_kind(source.head)
        self.head = "" if self.binary_kind else preview(source.head)
        self.named_as_json = self.origin.suffix in _JSON_SUFFIXES
        self.is_json = looks_like_json(self.head) or (self.named_as_json and bool(self.head))
        self._source = source
        self.chars_read = 0

    @cached_property
    def sample(self) -> list[Record | Refusal]:
        """The first JSON values, at least two if there are several. Empty if it is no JSON."""
        taken: list[Record | Refusal] = []
        for record in self._records:
            taken.append(record)
            values = sum(isinstance(item, Record) for item in taken)
            if len(taken) >= _MOST_SAMPLED or (values > 1 and self.chars_read > _SAMPLED_CHARS):
                break
        return taken

    def sampled_objects(self) -> Iterator[dict[str, Any]]:
        """The sample's objects, with their keys spelled plainly."""
        for record in self.sample:
            if isinstance(record, Record) and isinstance(record.value, dict):
                yield {plain_key(key): value for key, value in record.value.items()}

    def records(self) -> Iterator[Record | Refusal]:
        return chain(self.sample, self._records)

    def lines(self) -> Iterator[str]:
        for number, line in enumerate(split_lines(self._chunks(), self.limits), 1):
            if isinstance(line, Refusal):
                raise line
            cleaned = clean_text(line)
            if cleaned != line:
                self.notes.add(REPLACED, f"line {number}")
            yield cleaned

    def beside(self, name: str) -> "Document | None":
        """One of its format's `companions`, if that was given and lies in the same folder."""
        path = posixpath.join(posixpath.dirname(self.origin.name), name)
        source = self._fetch(path) if self._fetch else None
        return Document(source, self.limits) if source else None

    def appearance(self) -> str:
        """What the file looks like, for someone who took it for something else."""
        if self.binary_kind:
            return f"it looks like {self.binary_kind}"
        if not self.head.strip():
            return "it is empty"
        if not self.is_json:
            first_line = self.head.strip().partition("\n")[0]
            return f"it is text that begins {quoted(first_line)}"
        if not self.sample:
            return "it is JSON with nothing in it"
        first = self.sample[0]
        if isinstance(first, Refusal):
            return f"{first.place}: {first.cause}"
        if isinstance(first.value, dict) and first.value:
            return f"it is JSON with the fields {listed(list(first.value))}"
        return "it is JSON with no fields"

    @cached_property
    def _records(self) -> Iterator[Record | Refusal]:
        if not self.is_json:
            return iter(())
        return read_records(self.head, self._chunks(), self.limits, self.notes)

    def _chunks(self) -> Iterator[str]:
        for chunk in decode(self._source, self.notes):
            self.chars_read += len(chunk)
            yield chunk
