"""Making a release. Its job may be cut short anywhere and run again, until it is frozen."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

import orjson
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from annotate.gold import selection
from annotate.jobs.models import JobState
from annotate.jobs.running import Progress
from annotate.jobs.services import enqueue
from annotate.labeling.locks import lock_logs
from annotate.labeling.models import Annotation
from annotate.logs.models import Log
from annotate.projects import audit, members
from annotate.projects.models import Project, Topic, User
from annotate.refusals import Conflict, Invalid
from annotate.releases import changes, describing, files, writing
from annotate.releases.models import Release, ReleasedLog
from attribution.about import About, Partitioning
from attribution.datasets import FORMATS
from attribution.labels import GoldLog
from attribution.partitions import Partition, partition_tasks
from attribution.values import Value

_NAME = re.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,49}")
_ROWS_AT_ONCE = 200
_READING_SHARE = 0.4


class Totals(Value):
    logs: int = 0
    annotations: int = 0
    steps: int = 0
    """Gold steps, which `approved`, `unreviewed` and `stale` divide."""
    approved: int = 0
    unreviewed: int = 0
    stale: int = 0
    train: int = 0
    dev: int = 0
    test: int = 0


def start_release(
    project: Project,
    name: str,
    *,
    by: User | None,
    notes: str = "",
    min_annotators: int | None = None,
    partitioning: Partitioning | None = None,
) -> Release:
    """It shows nobody the gold, so it costs nobody their blindness."""
    if not _NAME.fullmatch(name):
        raise Invalid("name", "A release's name has 1 to 50 letters, digits and . _ -, like v1.0.")
    least = min_annotators or project.annotators_per_log
    logs = selection.exportable(project, least)
    about = describing.about(project, logs, least)
    if missing := describing.lacking(about.credits):
        raise Conflict(
            f"Others cannot cite or reuse a release without its {' and '.join(missing)}. "
            "Give the dataset's credits first.",
            code="no_credits",
            missing=missing,
        )
    _partitions(logs, partitioning)
    about = about.model_copy(update={"release": name, "partitioning": partitioning})
    with transaction.atomic():
        members.lock(project)
        _free_name(project, name)
        release = project.releases.create(
            name=name, notes=notes, about=about.model_dump(mode="json")
        )
        release.job = enqueue("releases.freeze", release_id=release.pk)
        release.save()
        audit.record(Topic.SETTINGS, by, project, f"Asked for the release {name}.")
    return release


def freeze(release: Release, progress: Progress) -> None:
    if release.frozen_at:
        return
    files.discard(release)
    release.entries.all().delete()
    project, about = release.project, About.model_validate(release.about)
    logs = selection.exportable(project, about.study.min_annotators)
    totals, work = Counter[str](), describing.Work()
    read = _gold(logs, about, lambda done: progress(done * _READING_SHARE))
    gold = _recorded(release, read, totals, work)
    with writing.output(FORMATS["jsonl"], gold, about) as output:
        writing.require_content("jsonl", output.written)
        files.store(release, "jsonl", output)
    held = files.logs_of(release)
    study = describing.study_of(project, held, about.study.min_annotators, work)
    release.about = about.model_copy(update={"study": study}).model_dump(mode="json")
    release.totals = Totals(**totals).model_dump()
    files.write_missing(release, lambda done: progress(1 - (1 - done) * (1 - _READING_SHARE)))
    with transaction.atomic():
        lock_logs(held)
        held.update(released=True)
        release.frozen_at = timezone.now()
        release.save()


def _free_name(project: Project, name: str) -> None:
    for other in project.releases.filter(name__iexact=name).select_related("job"):
        if other.frozen_at or not other.job or other.job.state != JobState.FAILED:
            raise Invalid("name", f"There is a release {other.name}, and releases never change.")
        files.discard(other)
        other.delete()


def _partitions(logs: QuerySet[Log], asked: Partitioning | None) -> dict[str, Partition]:
    if asked is None:
        return {}
    details = logs.values_list("details", flat=True).iterator(_ROWS_AT_ONCE)
    try:
        return partition_tasks((orjson.loads(each).get("task_id", "") for each in details), asked)
    except ValueError as error:
        raise Invalid("partitioning", f"The logs cannot be divided: {error}.") from None


def _gold(logs: QuerySet[Log], about: About, progress: Progress) -> Iterator[GoldLog]:
    partitions = _partitions(logs, about.partitioning)
    for log in selection.each_gold(logs, progress):
        if not about.partitioning:
            yield log
        elif log.task_id in partitions:  # otherwise it was completed just now
            yield log.model_copy(update={"partition": partitions[log.task_id]})


def _recorded(
    release: Release, gold: Iterable[GoldLog], totals: Counter[str], work: describing.Work
) -> Iterator[GoldLog]:
    """Passes the gold on, storing an entry for each log and adding it to the totals."""
    outlines: dict[str, changes.Outline] = {}

    def store() -> None:
        named = release.project.logs.filter(name__in=outlines).values_list("name", "pk")
        ReleasedLog.objects.bulk_create(
            ReleasedLog(
                release=release,
                log_id=pk,
                digest=outlines[name].digest(),
                outline=outlines[name].model_dump(mode="json"),
            )
            for name, pk in named
        )
        # By whom the file holds, since a vote may have changed after it was read.
        held = {(name, who) for name, outline in outlines.items() for who in outline.annotators}
        work.add(Annotation.objects.filter(log__in=[pk for _, pk in named]), only=held)
        outlines.clear()

    for log in gold:
        totals.update(logs=1, annotations=len(log.annotators), steps=len(log.gold))
        totals.update(step.review for step in log.gold)
        if log.partition:
            totals[log.partition] += 1
        outlines[log.id] = changes.outline_of(log)
        if len(outlines) == _ROWS_AT_ONCE:
            store()
        yield log
    store()
