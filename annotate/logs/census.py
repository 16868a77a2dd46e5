"""How many logs a project has of each kind: exact, and read without reading the logs."""

from typing import Any

from django.db.models import BigIntegerField, Q, QuerySet, Sum
from django.db.models.expressions import Combinable
from django.db.models.functions import Cast

from annotate.logs.counting import Share
from annotate.projects.models import Project

LARGE = 2000
"""Above this many logs and annotations together, pages read totals that a job has made."""


def shares(project: Project) -> QuerySet[Share]:
    """They take the same conditions as logs do, on the fields that they have."""
    return Share.objects.filter(project=project)


def total(amount: Combinable | str = "logs", where: Q | None = None) -> Cast:
    return Cast(Sum(amount, filter=where, default=0), BigIntegerField())


def count(project: Project, where: Q) -> int:
    return int(shares(project).filter(where).aggregate(n=total())["n"])


def values_of(project: Project, field: str, *where: Q) -> list[Any]:
    """Those that some log has, in order."""
    groups = shares(project).filter(*where).values(field).annotate(n=total())
    return list(groups.filter(n__gt=0).order_by(field).values_list(field, flat=True))


def is_large(project: Project) -> bool:
    kinds = shares(project).values_list("logs", "submitted")
    return sum(logs * (1 + submitted) for logs, submitted in kinds) > LARGE


def version(project: Project, *, labels: bool) -> list[int]:
    """Changes when a log comes, goes, or is retired or restored, and with `labels`, its votes."""
    sums = shares(project).aggregate(moved=total("moves"), labelled=total("label_versions"))
    return [sums["moved"], sums["labelled"] if labels else 0]
