"""Importing annotations that were made elsewhere. A sheet is stored whole or not at all."""

from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import replace

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet

from annotate.jobs.running import Progress
from annotate.labeling import blindness
from annotate.labeling.authors import authors_named
from annotate.labeling.locks import lock_logs
from annotate.labeling.models import Annotation, State
from annotate.labeling.sheet_storage import Entry, in_chunks, store
from annotate.logs.imports import Report, files_of
from annotate.logs.models import Import, Log
from annotate.projects import members
from annotate.projects.models import Project
from annotate.projects.services import add_categories
from annotate.refusals import Conflict, Refusal
from attribution import credentials, labels
from attribution.formats import Problem, Sheet, read_label_sheets
from attribution.formats.gold_labels import annotations_of
from attribution.formats.problems import error

_UNCONFIRMED = (
    "it names logs that you could still label or revise; confirm that you give that up, "
    "or let another admin upload it"
)
_ANOTHER_STUDYS = (
    "{who} is the pseudonym of someone here, and this is not their annotation of {log}; import "
    "another study into a new project, or write the member's own name to change their labels"
)


def import_labels(
    source: Import,
    progress: Progress,
    stored: Callable[[Sheet], None],
    only: Container[str] | None = None,
) -> Report:
    """`stored` is called in each sheet's transaction. `only` names the files to heed."""
    logs = list(source.project.logs.values_list("name", "pk", "step_count"))
    if not logs:
        raise Refusal("The project has no logs yet. Import the logs before their labels.")
    log_ids = {name: pk for name, pk, _ in logs}
    step_counts = {name: steps for name, _, steps in logs}
    report = Report()
    files = files_of(source)
    for done, item in enumerate(read_label_sheets(files, step_counts, limits=settings.LIMITS)):
        if only is not None and item.file not in only:
            continue
        if isinstance(item, Problem):
            report.add(item)
            continue
        item = _masked(item) if source.mask_credentials else item
        item = _without_other_logs(source.project, item, report)
        named = sorted({log_ids[entry.log] for entry in item.entries})
        chunks = [source.project.logs.filter(pk__in=chunk) for chunk in in_chunks(named)]
        if not _expose_uploader(source, chunks):
            report.add(error(item.file, _UNCONFIRMED))
            continue
        with transaction.atomic():
            members.lock(source.project)
            for chunk in chunks:
                lock_logs(chunk)
            if _import_sheet(source, item, log_ids, report):
                stored(item)
        progress(min(1, done / len(files)))
    return report


def _masked(sheet: Sheet) -> Sheet:
    """Gold that came with logs that were masked. Its marks may quote what was hidden."""
    gold = {log.id: credentials.mask(log)[0] for log in sheet.gold}
    theirs = {
        (log.id, each.annotator): each for log in gold.values() for each in annotations_of(log)
    }
    entries = (
        replace(entry, annotation=theirs[entry.log, entry.annotation.annotator])
        for entry in sheet.entries
    )
    return Sheet(sheet.file, tuple(entries), tuple(gold.values()))


def _without_other_logs(project: Project, sheet: Sheet, report: Report) -> Sheet:
    """A gold file carries its logs, so we can tell when its steps would be another log's."""
    here = project.logs.filter(name__in=[log.id for log in sheet.gold])
    hashes = dict(here.values_list("name", "content_hash"))
    others = {log.id for log in sheet.gold if hashes[log.id] != log.content_hash()}
    for name in sorted(others):
        report.add(error(sheet.file, f"its {name} is not the log that has that id here"))
    entries = tuple(entry for entry in sheet.entries if entry.log not in others)
    return Sheet(sheet.file, entries, tuple(log for log in sheet.gold if log.id not in others))


def _expose_uploader(source: Import, chunks: Sequence[QuerySet[Log]]) -> bool:
    """They have seen the sheet, whether or not it turns out to be stored."""
    if source.uploader is None:
        return True
    try:
        with transaction.atomic():
            for logs in chunks:
                blindness.reveal(source.uploader, logs, confirmed=source.confirmed, what="labels")
    except blindness.StillBlind:
        return False
    return True


def _import_sheet(source: Import, sheet: Sheet, log_ids: dict[str, int], report: Report) -> bool:
    project = source.project
    known = set(project.members.values_list("name", flat=True))
    try:
        entries = _entries(source, sheet, log_ids)
    except Conflict as refusal:
        transaction.set_rollback(True)
        report.add(error(sheet.file, refusal.message))
        return False
    if errors := list(_conflicts(entries, replace=source.replace)):
        transaction.set_rollback(True)
        for entry, cause in errors:
            report.add(error(sheet.file, cause, entry.source.place))
        return False
    changed = [entry for entry in entries if not entry.unchanged]
    store(project, changed)
    report.duplicates += len(entries) - len(changed)
    report.imported += sum(entry.stored is None for entry in changed)
    report.replaced += sum(entry.stored is not None for entry in changed)
    if people := sorted({entry.member.name for entry in entries} - known):
        report.notes.append(f"New members, who cannot sign in: {', '.join(people)}.")
    if people := sorted({entry.member.name for entry in changed if entry.member.left_out}):
        report.notes.append(f"Stored, but left out of the gold: the labels of {', '.join(people)}.")
    retired = set(project.logs.filter(retired=True).values_list("pk", flat=True))
    if unused := sum(entry.log_id in retired for entry in changed):
        report.notes.append(f"Annotations of retired logs, stored but in no gold: {unused:,}.")
    names = (mark.category for entry in changed for mark in entry.marks)
    if categories := add_categories(project, names):
        report.notes.append(f"New categories: {', '.join(categories)}.")
    return True


def _entries(source: Import, sheet: Sheet, log_ids: dict[str, int]) -> list[Entry]:
    project, by = source.project, source.uploader.user if source.uploader else None
    names = (each.annotation.annotator for each in sheet.entries)
    people = authors_named(project, names, exported=bool(sheet.gold), by=by)
    theirs = Annotation.objects.filter(member__in=people.values()).order_by("pk")
    theirs = theirs.select_related("submission").select_for_update(no_key=True, of=["self"])
    stored = {(annotation.log_id, annotation.member_id): annotation for annotation in theirs}
    spelling = {name.casefold(): name for name in project.categories.values_list("name", flat=True)}

    def respelt(mark: labels.Mark) -> labels.Mark:
        name = spelling.setdefault(mark.category.casefold(), mark.category)
        return mark.model_copy(update={"category": name})

    entries = []
    for each in sheet.entries:
        member, log_id = people[each.annotation.annotator], log_ids[each.log]
        marks = tuple(sorted(map(respelt, each.annotation.marks), key=lambda mark: mark.step))
        entries.append(Entry(each, log_id, member, marks, stored.get((log_id, member.pk))))
    return entries


def _conflicts(entries: Sequence[Entry], *, replace: bool) -> Iterator[tuple[Entry, str]]:
    seen = set()
    for entry in entries:
        who, log, stored = entry.source.annotation.annotator, entry.source.log, entry.stored
        if (entry.log_id, entry.member.pk) in seen:
            yield entry, f"{who} is spelt in two ways on {log}; use one spelling"
        seen.add((entry.log_id, entry.member.pk))
        if who.casefold() != entry.member.name.casefold() and not entry.unchanged:
            yield entry, _ANOTHER_STUDYS.format(who=who, log=log)
        elif stored and stored.trial:
            yield entry, f"{who} had {log} in a trial, and trial work is never a vote"
        elif stored is None or entry.unchanged:
            continue
        elif _would_lose_text(stored, entry.marks):
            yield entry, f"{who} has unsubmitted work on {log}, which an import would overwrite"
        elif not replace:
            yield entry, f"{who} already has another annotation of {log}; ask to replace it"


def _would_lose_text(stored: Annotation, marks: Sequence[labels.Mark]) -> bool:
    """What was submitted stays in the history. Drafts and unmarked steps have no other copy."""
    if stored.state != State.SUBMITTED:
        return stored.marks.exists()
    submitted = {mark for version in stored.history.all() for mark in version.as_values()}
    overwritten = stored.marks.filter(step__in=[mark.step for mark in marks])
    typed = overwritten.exclude(reason="", ideal_action="")
    return any(mark.as_value() not in submitted for mark in typed)
