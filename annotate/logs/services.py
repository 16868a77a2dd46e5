"""Storing the logs of an import, under the rules for ids and duplicates."""

from collections.abc import Iterable, Iterator
from typing import Literal

from django.conf import settings
from django.db import transaction
from django.db.models import Q

from annotate.jobs.running import Progress
from annotate.logs import storage
from annotate.logs.imports import Report, files_of
from annotate.logs.models import Import
from annotate.projects import members
from attribution.formats import Problem, ReadLog, distinct_id, read_logs
from attribution.logs import Log

# Saves wait while SQLite writes a batch, so batches are short.
_BATCH_LOGS = 200
_BATCH_CHARS = 4_000_000


def import_logs(source: Import, progress: Progress) -> Report:
    report = Report()
    # If an earlier attempt died, what it stored is this import's work and no duplicate.
    resumed = set(source.logs.values_list("name", flat=True))
    read = read_logs(
        files_of(source), format=source.format or None, limits=settings.LIMITS, progress=progress
    )
    for batch in _batches(read, report):
        hashed = [(item, item.log.content_hash()) for item in batch]
        with transaction.atomic():
            members.lock(source.project)
            storage.store(source, list(_admit(source, hashed, resumed, report)))
    return report


def _batches(items: Iterable[ReadLog | Problem], report: Report) -> Iterator[list[ReadLog]]:
    batch: list[ReadLog] = []
    size = 0
    for item in items:
        if isinstance(item, Problem):
            report.add(item)
            continue
        batch.append(item)
        size += sum(len(step.content) + 200 for step in item.log.steps)
        if len(batch) == _BATCH_LOGS or size > _BATCH_CHARS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _admit(
    source: Import, batch: list[tuple[ReadLog, str]], resumed: set[str], report: Report
) -> Iterator[tuple[Log, str]]:
    logs = source.project.logs
    related = logs.filter(
        Q(name__in=[item.log.id for item, _ in batch])
        | Q(content_hash__in=[content for _, content in batch])
    )
    content_of = dict(related.order_by("pk").values_list("name", "content_hash"))
    name_of = {content: name for name, content in reversed(content_of.items())}

    def note(item: ReadLog, severity: Literal["error", "warning"], cause: str) -> None:
        report.add(Problem(severity=severity, file=item.file, place=item.place, cause=cause))

    for item, content in batch:
        log = item.log
        if item.id_is_derived and content_of.get(log.id, content) != content:
            log = log.model_copy(update={"id": distinct_id(log)})
        if log.id not in content_of:
            if log.id != item.log.id:
                note(item, "warning", f"another log is called {item.log.id}; this one is {log.id}")
            if content in name_of:
                note(item, "warning", f"{log.id} has the same content as {name_of[content]}")
            content_of[log.id] = content
            name_of.setdefault(content, log.id)
            report.imported += 1
            yield log, content
        elif content_of[log.id] != content:
            cause = f"another log already has the id {log.id}; logs never change, so use a new id"
            note(item, "error", cause)
        elif log.id in resumed:
            resumed.remove(log.id)
            report.imported += 1
        else:
            report.duplicates += 1
