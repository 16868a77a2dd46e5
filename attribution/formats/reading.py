"""Reads logs and gold from files of any known format."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing

from attribution.formats.archives import Abandoned
from attribution.formats.companions import Companions
from attribution.formats.documents import Document
from attribution.formats.files import InputFile
from attribution.formats.inputs import read_inputs
from attribution.formats.limits import DEFAULT_LIMITS, Limits
from attribution.formats.log_format import LogFormat, ReadLog, finish
from attribution.formats.problems import Problem, Refusal, error, listed, quoted
from attribution.formats.rashomon import SMALLEST_LOG
from attribution.formats.registry import log_formats
from attribution.formats.sources import Source
from attribution.labels import GoldLog
from attribution.logs import Log

READER_FAULT = "which is a fault of that reader"

_LOG_KEYS = re.compile(r'"(task|steps|question|history|messages|spans|resourceSpans)"\s*:')


def read_logs(
    files: Sequence[InputFile],
    *,
    format: str | None = None,
    limits: Limits = DEFAULT_LIMITS,
    progress: Callable[[float], None] | None = None,
) -> Iterator[ReadLog | Problem]:
    """Each log in the files, or why it was refused. One bad log does not stop the rest."""
    formats = log_formats()
    if format is not None and format not in formats:
        known = listed(list(formats), len(formats))
        raise ValueError(f"there is no format {quoted(format)}; use {known}")
    return _read(files, formats[format] if format else None, limits, progress, with_gold=False)


def read_gold(
    files: Sequence[InputFile], *, limits: Limits = DEFAULT_LIMITS
) -> Iterator[GoldLog | Log | Problem]:
    """A GoldLog for each line that has `gold`, and any other log with its references."""
    for item in _read(files, None, limits, None, with_gold=True):
        yield item if isinstance(item, Problem) else item.log


def _read(
    files: Sequence[InputFile],
    chosen: LogFormat | None,
    limits: Limits,
    progress: Callable[[float], None] | None,
    *,
    with_gold: bool,
) -> Iterator[ReadLog | Problem]:
    names = {name for each in log_formats().values() for name in each.companions}
    with closing(Companions(files, names, limits)) as companions:

        def read(source: Source) -> Iterator[ReadLog | Problem]:
            if not companions.passes_over(source.origin):
                document = Document(source, limits, companions.fetch)
                yield from _read_document(document, chosen, with_gold)

        yield from read_inputs(
            companions.files(), read, wanted="logs", limits=limits, progress=progress
        )
        yield from companions.strays()


def _read_document(
    document: Document, chosen: LogFormat | None, with_gold: bool
) -> Iterator[ReadLog | Problem]:
    name, log_format = document.origin.name, None
    try:
        recognised = None
        for log_format in log_formats().values():
            if log_format.recognises(document):
                recognised = log_format
                break
        # A chosen format overrides recognition, but does not make a folder's README an error.
        forced = chosen and (recognised or document.origin.named)
        log_format = chosen if forced else recognised
        if log_format is None:
            yield _unrecognised(document)
            return
        found = False
        for draft in log_format.read(document):
            found = True
            if isinstance(draft, Refusal):
                yield error(name, draft.cause, draft.place)
            else:
                yield finish(draft, document, log_format.name, with_gold=with_gold)
        if not found:
            yield error(name, f"holds no {log_format.name} log: {document.appearance()}")
    except (Refusal, Abandoned, OSError, MemoryError):
        raise
    except Exception as fault:  # so that one odd file cannot end an import of thousands
        reader = log_format.name if log_format else "first"
        yield error(name, f"the {reader} reader failed ({fault!r:.200}), {READER_FAULT}")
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
