"""Gold as JSON Lines, written a few logs at a time."""

import tempfile
import uuid
from collections.abc import Iterator
from datetime import timedelta
from typing import IO

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from annotate.gold.assembly import gold_of
from annotate.gold.models import Export
from annotate.gold.statistics import RETIRED
from annotate.jobs.running import Progress
from annotate.jobs.services import enqueue
from annotate.labeling import blindness
from annotate.labeling.queries import left_out_labels
from annotate.logs.models import Log
from annotate.projects import audit
from annotate.projects.models import Member, Project, Topic, User
from annotate.refusals import Conflict
from attribution.formats import dump_line
from attribution.labels import GoldLog
from attribution.values import Value

_LOGS_AT_ONCE = 25
_KEPT_FOR = timedelta(days=7)


class Contents(Value):
    """What an export holds, and how many logs it leaves out for which reason."""

    logs: int
    left_out: dict[str, int]
    left_out_annotators: dict[str, int]
    """The pseudonyms whose labels an admin has left out, with their annotations."""


def exportable(project: Project, min_annotators: int) -> QuerySet[Log]:
    in_use = project.logs.filter(retired=False)
    logs = in_use.filter(submitted__gte=min_annotators)
    if not logs.exists():
        most = in_use.order_by("-submitted").values_list("submitted", flat=True).first()
        hint = f"The most on any log is {most}; ask for that many." if most else "None is labelled."
        raise Conflict(
            f"There is no gold yet: no log has {min_annotators} or more annotations. {hint}",
            code="empty",
        )
    return logs


def each_gold(logs: QuerySet[Log], progress: Progress) -> Iterator[GoldLog]:
    log_ids = list(logs.order_by("pk").values_list("pk", flat=True))
    for start in range(0, len(log_ids), _LOGS_AT_ONCE):
        progress(start / len(log_ids))
        rows = Log.objects.filter(pk__in=log_ids[start : start + _LOGS_AT_ONCE]).order_by("pk")
        yield from gold_of(list(rows))


def write_gold(logs: QuerySet[Log], stream: IO[bytes], progress: Progress) -> int:
    written = 0
    for log in each_gold(logs, progress):
        stream.write(dump_line(log))
        written += 1
    return written


def contents(project: Project, logs: QuerySet[Log], min_annotators: int, written: int) -> Contents:
    """`logs` are those of the project that were considered."""
    rest = logs.count() - written
    retired = min(rest, logs.filter(retired=True).count())
    too_few = min(rest - retired, logs.filter(retired=False, submitted__lt=min_annotators).count())
    reasons = {
        f"fewer than {min_annotators} annotations" if min_annotators > 1 else "unlabelled": too_few,
        RETIRED: retired,
        "completed after the export was asked for": rest - retired - too_few,
    }
    return Contents(
        logs=written,
        left_out={why: n for why, n in reasons.items() if n},
        left_out_annotators=left_out_labels(project, log__in=logs),
    )


def start_export(
    member: Member, min_annotators: int | None = None, *, confirmed: bool = False
) -> Export:
    least = min_annotators or member.project.annotators_per_log
    _discard_old(member)
    with transaction.atomic():
        blindness.reveal(member, exportable(member.project, least), confirmed=confirmed)
        export = member.exports.create(min_annotators=least)
        export.job = enqueue("gold.export", export_id=export.pk)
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
