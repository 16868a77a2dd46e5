"""A submission recounts one log, and everything else is made from those counts."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from sys import intern
from typing import NamedTuple

from django.db import transaction
from django.db.models import F, Q, QuerySet

from annotate.agreement.models import Tally
from annotate.labeling.queries import votes_on
from annotate.logs.models import Log, Step
from annotate.projects.models import Project
from attribution.agreement.filters import MarkedLog

_LOGS_AT_ONCE = 200


class Tallied(NamedTuple):
    pk: int
    label_version: int
    retired: bool
    log: MarkedLog


def recount(log_ids: Sequence[int]) -> None:
    speakers = defaultdict(list)  # read before the lock, since steps never change
    steps = Step.objects.filter(log__in=log_ids).order_by("log", "number")
    for log_id, agent in steps.values_list("log", "agent"):
        speakers[log_id].append(agent)
    with transaction.atomic():
        logs = Log.objects.filter(pk__in=log_ids).select_for_update(no_key=True).order_by("pk")
        versions = dict(logs.values_list("pk", "label_version"))
        votes = votes_on(versions)
        Tally.objects.bulk_create(
            (
                Tally(
                    log_id=pk,
                    label_version=version,
                    speakers=speakers[pk],
                    marked={
                        each.annotator: [(mark.step, mark.category) for mark in each.marks]
                        for each in votes[pk]
                    },
                )
                for pk, version in versions.items()
            ),
            update_conflicts=True,
            unique_fields=["log"],
            update_fields=["label_version", "marked"],
        )


def behind(logs: QuerySet[Log]) -> QuerySet[Log]:
    labelled = logs.filter(label_version__gt=0)
    return labelled.filter(Q(tally=None) | Q(tally__label_version__lt=F("label_version")))


def catch_up(project: Project) -> None:
    waiting = list(behind(project.logs.all()).values_list("pk", flat=True))
    for start in range(0, len(waiting), _LOGS_AT_ONCE):
        recount(waiting[start : start + _LOGS_AT_ONCE])


def read(logs: QuerySet[Log], names: Mapping[str, str]) -> Iterator[Tallied]:
    """`names` replace the pseudonyms that they have."""
    rows = logs.order_by("pk").values_list(
        "pk", "retired", "split", "tally__label_version", "tally__speakers", "tally__marked"
    )
    for pk, retired, split, version, speakers, marked in rows.iterator():
        marks = {names.get(who, who): dict(at) for who, at in (marked or {}).items()}
        log = MarkedLog(split, [intern(agent) for agent in speakers or ()], marks)
        yield Tallied(pk, version or 0, retired, log)
