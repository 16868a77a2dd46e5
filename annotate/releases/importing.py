"""An import's job. It stands above logs, labels and gold, since our export holds all three."""

from collections import Counter

from annotate.gold.restoring import Kept, restore_texts
from annotate.jobs.running import Progress
from annotate.jobs.services import enqueue
from annotate.labeling.sheets import import_labels
from annotate.logs.imports import Report
from annotate.logs.models import Import, ImportKind
from annotate.logs.services import import_logs
from attribution.formats import Sheet


def import_files(source: Import, progress: Progress) -> Report:
    kept = Counter[Kept]()

    def restore(sheet: Sheet) -> None:
        named = source.project.logs.filter(name__in=[log.id for log in sheet.gold])
        rows = {row.name: row for row in named}
        pairs = [(rows[log.id], log) for log in sheet.gold]
        kept.update(restore_texts(pairs, replace=source.replace))

    if source.kind == ImportKind.LABELS:
        report = import_labels(source, progress, restore)
    else:
        report = import_logs(source, progress)
        if report.gold_files and source.project.logs.exists():
            _add_labels(report, import_labels(source, progress, restore, only=report.gold_files))
    report.notes += [f"Gold steps that keep their texts: {n:,} ({why})." for why, n in kept.items()]
    discard_if_masked(source.pk)
    return report


def discard_if_masked(import_id: int) -> None:
    """Whether it succeeds or fails, the credentials in its files must not stay."""
    if Import.objects.filter(pk=import_id, mask_credentials=True).exists():
        enqueue("logs.discard_originals", import_id=import_id, delay=1)


def _add_labels(report: Report, labels: Report) -> None:
    report.notes += [f"From the gold: {labels.summary(ImportKind.LABELS)}", *labels.notes]
    report.problems += [each for each in labels.problems if each not in report.problems]
    report.errors += labels.errors
    report.warnings += labels.warnings
