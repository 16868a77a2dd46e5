"""A run's labels as a file, which is written whole before any of it is handed over."""

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from typing import IO

from django.db.models import Q, QuerySet
from django.http import FileResponse
from django.utils.text import slugify

from annotate.jobs.running import Progress
from annotate.labeling import blindness
from annotate.logs import storage
from annotate.logs.models import Log
from annotate.prelabeling import unreached
from annotate.prelabeling.lines import FORMATS, KIND
from annotate.prelabeling.unreached import Measured
from annotate.projects import audit
from annotate.projects.models import Member, Topic, User
from annotate.refusals import Conflict
from annotate.runs import samples
from annotate.runs.models import Run
from annotate.runs.queries import require_contender
from annotate.runs.withholding import gives_away
from attribution import logs as values
from attribution.counting import counted
from attribution.labels import Prediction

WHAT = "model labels"
_LOGS_AT_ONCE = 25


@dataclass(frozen=True)
class Written:
    file: IO[bytes]
    """It is deleted when it is closed."""
    logs: int


def to_label(run: Run) -> unreached.Unreached:
    require_contender(run)
    chosen = unreached.unreached(run)
    if not chosen.logs.exists():
        why = "".join(f" Left out: {n:,} ({reason})." for reason, n in chosen.left_out.items())
        raise Conflict(f"There is no log for this run to label.{why}", code="empty")
    return chosen


def download(member: Member, run: Run, format: str, *, confirmed: bool = False) -> FileResponse:
    """Nobody gives up their blindness for a file that cannot be had yet."""
    logs = to_label(run).logs
    measured = unreached.Summary.model_validate_json(unreached.summary(run).fresh())
    few = measured.few if gives_away(member, measured.few) else ()
    shown = run.project.logs.filter(Q(pk__in=logs.values("pk")) | Q(pk__in=few))
    blindness.reveal(member, shown, confirmed=confirmed, what=WHAT)
    written = write(run, blindness.revealed(member, logs), measured, format, lambda fraction: None)
    record_download(run, member.user, written.logs, format)
    name = f"{run.project.slug}-{slugify(run.name) or run.pk}-{KIND}.{format}"
    media_type = FORMATS[format].media_type
    return FileResponse(written.file, as_attachment=True, filename=name, content_type=media_type)


def write(
    run: Run, logs: QuerySet[Log], measured: Measured, format: str, progress: Progress
) -> Written:
    log_ids = list(logs.order_by("pk").values_list("pk", flat=True))

    def labelled() -> Iterator[tuple[values.Log, list[Prediction]]]:
        for start in range(0, len(log_ids), _LOGS_AT_ONCE):
            progress(start / len(log_ids))
            chunk = Log.objects.filter(pk__in=log_ids[start : start + _LOGS_AT_ONCE])
            tries = dict(samples.by_log(run, chunk))
            for log in storage.load(list(chunk.order_by("pk"))):
                yield log, tries.get(log.id, [])

    with ExitStack() as unless_whole:
        file = unless_whole.enter_context(tempfile.TemporaryFile())
        file.writelines(FORMATS[format].lines(labelled(), run, measured))
        if not Run.objects.filter(pk=run.pk, version=run.version).exists():
            raise Conflict("The run changed while its labels were being written. Ask again.")
        file.seek(0)
        unless_whole.pop_all()
    return Written(file, len(log_ids))


def record_download(run: Run, by: User | None, logs: int, format: str) -> None:
    text = f"Downloaded the {WHAT} of {counted(logs, 'log')} from the run {run.name}, as {format}."
    audit.record(Topic.DOWNLOADS, by, run.project, text)
