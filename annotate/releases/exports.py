"""The live gold as a download, written a few logs at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import IO

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from annotate.gold import selection
from annotate.jobs.models import JobState
from annotate.jobs.running import Progress
from annotate.jobs.services import enqueue
from annotate.labeling import blindness
from annotate.logs import filing
from annotate.logs.models import Log
from annotate.projects import audit
from annotate.projects.models import Member, Project, Topic, User
from annotate.refusals import Conflict, NotFound
from annotate.releases import describing, writing
from annotate.releases.models import Export
from attribution.counting import counted

_KEPT_FOR = timedelta(days=7)


class Exported(selection.Contents):
    warnings: tuple[str, ...]


def start_export(
    member: Member,
    min_annotators: int | None = None,
    *,
    format: str = "jsonl",
    confirmed: bool = False,
) -> Export:
    least = min_annotators or member.project.annotators_per_log
    writing.available(format)
    _discard_old(member)
    with transaction.atomic():
        blindness.reveal(member, selection.exportable(member.project, least), confirmed=confirmed)
        export = member.exports.create(format=format, min_annotators=least)
        export.job = enqueue("releases.export", export_id=export.pk)
        export.save()
    return export


def write_export(export: Export, progress: Progress) -> Exported:
    project, least = export.member.project, export.min_annotators
    logs = blindness.revealed(export.member, selection.exportable(project, least))
    with (
        live_gold(project, logs, least, export.format, progress) as (output, exported),
        output.as_file().open("rb") as stream,
    ):
        progress(1)  # a worker that has lost the job stops here
        earlier = export.file.name or ""
        export.file = filing.put(filing.new_name(project, "exports"), stream)
    export.save(update_fields=["file"])
    filing.discard([earlier])
    return exported


@contextmanager
def live_gold(
    project: Project, logs: QuerySet[Log], min_annotators: int, format: str, progress: Progress
) -> Iterator[tuple[writing.Output, Exported]]:
    about = describing.about(project, logs, min_annotators)
    gold = selection.each_gold(logs, progress)
    with writing.output(writing.available(format), gold, about) as output:
        written = output.written
        writing.require_content(format, written)
        read = written.logs + sum(written.left_out.values())
        contents = selection.contents(project, project.logs.all(), min_annotators, read)
        exported = Exported(
            logs=written.logs,
            left_out=contents.left_out | written.left_out,
            left_out_annotators=contents.left_out_annotators,
            warnings=written.warnings,
        )
        yield output, exported


def own_export(member: Member, export_id: int) -> Export:
    if export := member.exports.select_related("job").filter(pk=export_id).first():
        return export
    raise NotFound("You have no such export. Exports are kept for a week.")


def download(export: Export) -> IO[bytes]:
    if not export.job or export.job.state != JobState.DONE:
        raise Conflict("This export is not finished.", code="not_ready")
    logs = Exported.model_validate(export.job.result).logs
    stream = filing.read(export.file.name or "")
    record_download(export.member.project, export.member.user, logs, export.format)
    return stream


def record_download(project: Project, by: User | None, logs: int, format: str) -> None:
    which = counted(logs, "log")
    audit.record(Topic.DOWNLOADS, by, project, f"Downloaded the gold of {which}, as {format}.")


def _discard_old(member: Member) -> None:
    for export in member.exports.filter(job__finished_at__lt=timezone.now() - _KEPT_FOR):
        filing.discard([export.file.name or ""])
        export.delete()
