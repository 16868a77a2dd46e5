"""An import's job. It stands above logs, labels and gold, since our export holds all three."""

from annotate.gold.restoring import restore_texts
from annotate.jobs.running import Progress
from annotate.labeling.sheets import import_labels
from annotate.logs.imports import Report
from annotate.logs.models import Import, ImportKind
from annotate.logs.services import import_logs
from attribution.formats import Sheet


def import_files(source: Import, progress: Progress) -> Report:
    def restore(sheet: Sheet) -> None:
        named = source.project.logs.filter(name__in=[log.id for log in sheet.gold])
        rows = {row.name: row for row in named}
        restore_texts([(rows[log.id], log) for log in sheet.gold])

    if source.kind == ImportKind.LABELS:
        return import_labels(source, progress, restore)
    report = import_logs(source, progress)
    if report.gold_files and source.project.logs.exists():
        labels = import_labels(source, progress, restore, only=report.gold_files)
        report.notes += [f"From the gold: {labels.summary(ImportKind.LABELS)}", *labels.notes]
        report.problems += [each for each in labels.problems if each not in report.problems]
        report.errors += labels.errors
        report.warnings += labels.warnings
    return report
