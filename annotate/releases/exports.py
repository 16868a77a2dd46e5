"""Gold as JSON Lines, written a few logs at a time."""

import tempfile
import uuid
from datetime import timedelta
from typing import IO

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from annotate.gold.selection import Contents, contents, each_gold, exportable
from annotate.jobs.models import JobState
from annotate.jobs.running import Progress
from annotate.jobs.services import enqueue
from annotate.labeling import blindness
from annotate.logs.models import Log
from annotate.projects import audit
from annotate.projects.models import Member, Project, Topic, User
from annotate.refusals import Conflict, NotFound
from annotate.releases.models import Export
from attribution.formats import dump_line

_KEPT_FOR = timedelta(days=7)


def write_gold(logs: QuerySet[Log], stream: IO[bytes], progress: Progress) -> int:
    written = 0
    for log in each_gold(logs, progress):
        stream.write(dump_line(log))
        written += 1
    return written


def start_export(
    member: Member, min_annotators: int | None = None, *, confirmed: bool = False
) -> Export:
    least = min_annotators or member.project.annotators_per_log
    _discard_old(member)
    with transaction.atomic():
        blindness.reveal(member, exportable(member.project, least), confirmed=confirmed)
        export = member.exports.create(min_annotators=least)
        export.job = enqueue("releases.export", export_id=export.pk)
        export.save()
    return export


def write_export(export: Export, progress: Progress) -> Contents:
    project = export.member.project
    logs = blindness.revealed(export.member, exportable(project, export.min_annotators))
    with tempfile.TemporaryFile() as stream:
        written = write_gold(logs, stream, progress)
        export.file.save(f"{uuid.uuid4().hex}.jsonl", File(stream))
    return contents(project, project.logs.all(), export.min_annotators, written)


def download(export: Export) -> IO[bytes]:
    logs = Contents.model_validate(export.job.result if export.job else None).logs
    record_download(export.member.project, export.member.user, logs)
    return default_storage.open(export.file.name or "")


def record_download(project: Project, by: User | None, logs: int) -> None:
    which = "1 log" if logs == 1 else f"{logs:,} logs"
    audit.record(Topic.DOWNLOADS, by, project, f"Downloaded the gold of {which}.")


def _discard_old(member: Member) -> None:
    for export in member.exports.filter(job__finished_at__lt=timezone.now() - _KEPT_FOR):
        export.file.delete(save=False)
        export.delete()


def own_export(member: Member, export_id: int) -> Export:
    if export := member.exports.select_related("job").filter(pk=export_id).first():
        return export
    raise NotFound("You have no such export. Exports are kept for a week.")


def finished_export(member: Member, export_id: int) -> Export:
    export = own_export(member, export_id)
    if not export.job or export.job.state != JobState.DONE:
        raise Conflict("This export is not finished.", code="not_ready")
    return export
