"""Which logs have gold, and what a selection of them leaves out."""

from collections.abc import Iterator

from django.db.models import QuerySet

from annotate.gold.assembly import FOR_NOW, gold_of
from annotate.jobs.running import Progress
from annotate.labeling.queries import left_out_labels
from annotate.logs.models import Log
from annotate.projects.models import Project
from annotate.refusals import Conflict
from attribution.labels import GoldLog, GoldStep
from attribution.values import Value

RETIRED = "retired"
_LOGS_AT_ONCE = 100
_STEPS_AT_ONCE = 1500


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
    sizes = list(logs.order_by("pk").values_list("pk", "step_count"))
    batch, steps = [], 0
    for taken, (log_id, count) in enumerate(sizes, 1):
        batch.append(log_id)
        steps += count
        if len(batch) == _LOGS_AT_ONCE or steps >= _STEPS_AT_ONCE or taken == len(sizes):
            progress((taken - len(batch)) / len(sizes))
            yield from _settled(logs.filter(pk__in=batch))
            batch, steps = [], 0


def _settled(logs: QuerySet[Log]) -> list[GoldLog]:
    """Gold takes several queries, so it is read again if a vote changed between them."""
    while True:
        rows = list(logs.order_by("pk"))
        gold = gold_of(rows)
        read = {(row.pk, row.label_version) for row in rows}
        if read <= set(logs.values_list("pk", "label_version")):
            return [log.model_copy(update={"gold": tuple(map(_public, log.gold))}) for log in gold]


def _public(step: GoldStep) -> GoldStep:
    """Why a model could not be reached is the operator's business."""
    if not step.merge.note.startswith(FOR_NOW):
        return step
    return step.model_copy(update={"merge": step.merge.model_copy(update={"note": FOR_NOW})})


def contents(project: Project, logs: QuerySet[Log], min_annotators: int, written: int) -> Contents:
    """`logs` are those of the project that were considered."""
    logs = logs.filter(synthetic=False)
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
