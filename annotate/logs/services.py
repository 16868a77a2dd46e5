"""Storing the logs of an import, under the rules for ids and duplicates."""

from collections.abc import Iterable, Iterator

from django.conf import settings
from django.db import transaction

from annotate.jobs.running import Progress
from annotate.logs import storage
from annotate.logs.collecting import only_new_garbage
from annotate.logs.imports import Report, files_of
from annotate.logs.models import Import
from annotate.projects import members
from attribution.formats import Problem, ReadLog, read_logs
from attribution.formats.duplicates import KnownLogs
from attribution.formats.sifting import Sieve
from attribution.logs import Log

# Saves wait while SQLite writes a batch, so batches are short.
_BATCH_LOGS = 200
_BATCH_CHARS = 4_000_000
_NO_FOLDER = (
    "Some logs came without their folder, so they have no split and their id is the file's name. "
    "If your labels name them with a folder, undo this import and upload the folder."
)


@only_new_garbage()
def import_logs(source: Import, progress: Progress) -> Report:
    report = Report()
    # If an earlier attempt died, what it stored is this import's work and no duplicate.
    resumed = set(source.logs.values_list("name", flat=True))
    read = read_logs(
        files_of(source), format=source.format or None, limits=settings.LIMITS, progress=progress
    )
    sieve = Sieve(source.only_failed, source.mask_credentials)
    for batch in _batches(sieve.sift(read), report):
        if not report.notes and any(map(_came_without_folder, batch)):
            report.notes.append(_NO_FOLDER)
        hashed = [(item, item.log.content_hash()) for item in batch]
        with transaction.atomic():
            members.lock(source.project)
            storage.store(source, list(_admit(source, hashed, resumed, report)))
    report.notes += sieve.notes()
    report.offers += sieve.offers()
    return report


def _came_without_folder(item: ReadLog) -> bool:
    return item.id_is_derived and "/" not in item.log.id and not item.log.split


def _batches(items: Iterable[ReadLog | Problem], report: Report) -> Iterator[list[ReadLog]]:
    batch: list[ReadLog] = []
    size = 0
    for item in items:
        if isinstance(item, Problem):
            report.add(item)
            continue
        if item.has_gold:
            report.gold_files.add(item.file)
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
    logs = source.project.logs.values_list("pk", "name", "content_hash")
    # Apart and unordered, or SQLite reads all of the project's logs for every batch.
    related = {
        *logs.filter(name__in=[item.log.id for item, _ in batch]),
        *logs.filter(content_hash__in=[content for _, content in batch]),
    }
    known = KnownLogs((name, content) for _, name, content in sorted(related))
    for item, content in batch:
        admission = known.admit(item, content)
        for problem in admission.problems:
            report.add(problem)
        if admission.new:
            report.imported += 1
            yield admission.log, content
        elif admission.duplicate and admission.log.id in resumed:
            resumed.remove(admission.log.id)
            report.imported += 1
        elif admission.duplicate:
            report.duplicates += 1
