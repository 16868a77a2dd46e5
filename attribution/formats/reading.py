"""Reads logs and gold from files of any known format."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from attribution.formats.documents import Document
from attribution.formats.files import InputFile
from attribution.formats.inputs import read_inputs
from attribution.formats.limits import DEFAULT_LIMITS, Limits
from attribution.formats.log_format import LogFormat, ReadLog, finish
from attribution.formats.problems import Problem, Refusal, error, listed, quoted
from attribution.formats.rashomon import SMALLEST_LOG
from attribution.formats.registry import LOG_FORMATS
from attribution.formats.sources import Source
from attribution.labels import GoldLog
from attribution.logs import Log

_LOG_KEYS = re.compile(r'"(task|steps|question|history)"\s*:')


def read_logs(
    files: Sequence[InputFile],
    *,
    format: str | None = None,
    limits: Limits = DEFAULT_LIMITS,
    progress: Callable[[float], None] | None = None,
) -> Iterator[ReadLog | Problem]:
    """Each log in the files, or why it was refused. One bad log does not stop the rest."""
    if format is not None and format not in LOG_FORMATS:
        raise ValueError(f"there is no format {quoted(format)}; use {listed(list(LOG_FORMATS))}")
    chosen = LOG_FORMATS[format] if format else None
    read = partial(_read_source, chosen=chosen, limits=limits, with_gold=False)
    return read_inputs(files, read, wanted="logs", limits=limits, progress=progress)


def read_gold(
    files: Sequence[InputFile], *, limits: Limits = DEFAULT_LIMITS
) -> Iterator[GoldLog | Log | Problem]:
    """A GoldLog for each line that has `gold`, and any other log with its references."""
    read = partial(_read_source, chosen=None, limits=limits, with_gold=True)
    item: ReadLog | Problem
    for item in read_inputs(files, read, wanted="logs", limits=limits):
        yield item if isinstance(item, Problem) else item.log


def _read_source(
    source: Source, *, chosen: LogFormat | None, limits: Limits, with_gold: bool
) -> Iterator[ReadLog | Problem]:
    document = Document(source, limits)
    recognised = next((f for f in LOG_FORMATS.values() if f.recognises(document)), None)
    # A chosen format overrides recognition, but does not turn a folder's README into an error.
    forced = chosen and (recognised or (document.origin.named and document.sample))
    log_format = chosen if forced else recognised
    if log_format is None:
        yield _unrecognised(document)
        return
    for draft in log_format.read(document):
        if isinstance(draft, Refusal):
            yield error(document.origin.name, draft.cause, draft.place)
        else:
            yield finish(draft, document, with_gold=with_gold)
    yield from document.notes.warnings()


def _unrecognised(document: Document) -> Problem:
    origin = document.origin
    if document.named_as_json or _LOG_KEYS.search(document.head):
        for record in document.sample:
            if isinstance(record, Refusal):
                return error(origin.name, record.cause, record.place)
    if document.named_as_json and not document.head.strip():
        return error(origin.name, f"holds no log: {document.appearance()}")
    cause = f"not a log in a known format: {document.appearance()}"
    return origin.unrelated(
        f"{cause}. The smallest log is {SMALLEST_LOG}" if origin.named else cause
    )
