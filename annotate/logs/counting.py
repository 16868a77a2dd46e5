"""Keeping the census of each project's logs, in the transaction that changes them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from django.db import models, transaction
from django.db.models import Count, F, Subquery, Sum

from annotate.projects.models import Project
from attribution.logs import NAME_LENGTH

if TYPE_CHECKING:
    from annotate.logs.models import Log

KIND = ("project_id", "split", "retired", "synthetic", "submitted", "extra_opinions")
_OF_VOTES = {"submitted", "extra_opinions", "label_version"}
_OF_STOCK = {"project", "project_id", "split", "retired", "synthetic"}
_LOGS_A_QUERY = 2000

Counts = dict[tuple[Any, ...], tuple[int, int]]


class Share(models.Model):
    """Part of the count of a project's logs of one kind. Only the sum of the parts means anything.

    A writer takes a part that nobody else holds, or adds one, so nobody ever waits for it.
    """

    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    split = models.CharField(max_length=NAME_LENGTH, blank=True)
    retired = models.BooleanField()
    synthetic = models.BooleanField()
    submitted = models.PositiveIntegerField()
    extra_opinions = models.PositiveSmallIntegerField()

    logs = models.BigIntegerField()
    label_versions = models.BigIntegerField()
    moves = models.PositiveBigIntegerField(help_text="Rises when logs come, go or are retired.")


class CountedLogs(models.QuerySet["Log"]):
    """Writes through it keep the census. One in plain SQL must be put inside `counted`."""

    def bulk_create(self, objs: Iterable["Log"], *args: Any, **options: Any) -> list["Log"]:
        with transaction.atomic(savepoint=False):
            rows = super().bulk_create(objs, *args, **options)
            for chunk in self._chunks([row.pk for row in rows]):
                _record({}, _count(chunk), moved=True)
        return rows

    def update(self, **changes: Any) -> int:
        moved = not _OF_STOCK.isdisjoint(changes)
        if not moved and _OF_VOTES.isdisjoint(changes):
            return super().update(**changes)
        updated = 0
        with transaction.atomic(savepoint=False):
            for chunk in self._chunks(self._lock()):
                with counted(chunk, moved=moved):
                    updated += chunk.update(**changes)
        return updated

    def delete(self) -> tuple[int, dict[str, int]]:
        deleted: Counter[str] = Counter()
        with transaction.atomic():
            for chunk in self._chunks(self._lock()):
                with counted(chunk):
                    deleted.update(chunk.only("pk").delete()[1])
        return deleted.total(), dict(deleted)

    delete.queryset_only = True  # type: ignore[attr-defined]

    def _lock(self) -> list[int]:
        locked = self.select_for_update(no_key=True, of=["self"]).order_by("pk")
        return list(locked.values_list("pk", flat=True))

    def _chunks(self, log_ids: Sequence[int]) -> Iterator[models.QuerySet["Log"]]:
        for start in range(0, len(log_ids), _LOGS_A_QUERY):
            yield self.model._base_manager.filter(pk__in=log_ids[start : start + _LOGS_A_QUERY])


@contextmanager
def counted(logs: models.QuerySet["Log"], *, moved: bool = True) -> Iterator[None]:
    """Record what the block makes of these logs. Hold the locks of those that exist already."""
    before = _count(logs)
    yield
    _record(before, _count(logs), moved=moved)


def _count(logs: models.QuerySet["Log"]) -> Counts:
    rows = logs.order_by().values_list(*KIND).annotate(Count("pk"), Sum("label_version"))
    return {tuple(kind): (logs, int(versions)) for *kind, logs, versions in rows}


def _record(before: Counts, after: Counts, *, moved: bool) -> None:
    was, now = (defaultdict(lambda: (0, 0), counts) for counts in (before, after))
    for kind in before | after:
        logs, versions = (new - old for new, old in zip(now[kind], was[kind], strict=True))
        if logs or versions or moved:
            amounts = {"logs": logs, "label_versions": versions, "moves": int(moved)}
            _add(dict(zip(KIND, kind, strict=True)), amounts)


def _add(kind: dict[str, Any], amounts: dict[str, int]) -> None:
    free = Share.objects.filter(**kind).select_for_update(skip_locked=True).values("pk")[:1]
    sums = {name: F(name) + amount for name, amount in amounts.items()}
    if not Share.objects.filter(pk=Subquery(free)).update(**sums):
        Share.objects.create(**kind, **amounts)
