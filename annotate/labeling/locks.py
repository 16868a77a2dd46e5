"""Row locks, to be taken in this order: member, log, annotation.

SQLite ignores them, since its write transactions already run one at a time.
"""

from django.db.models import Model, QuerySet

from annotate.labeling.models import Annotation
from annotate.logs.models import Log
from annotate.projects.models import Member


def lock_member(member: Member) -> None:
    """Also brings the instance up to date, so that a suspension cannot slip past a claim."""
    _refresh(member, Member.objects.select_for_update(no_key=True).get(pk=member.pk))


def lock_log(log_id: int) -> Log:
    return Log.objects.select_for_update(no_key=True).defer("task", "details").get(pk=log_id)


def lock_logs(logs: QuerySet[Log]) -> list[int]:
    locked = logs.select_for_update(no_key=True, of=["self"]).order_by("pk")
    return list(locked.values_list("pk", flat=True))


def lock_annotation(annotation: Annotation) -> None:
    """Also brings the instance up to date, keeping the member and log that it has loaded."""
    _refresh(annotation, Annotation.objects.select_for_update(no_key=True).get(pk=annotation.pk))


def _refresh(row: Model, current: Model) -> None:
    for field in row._meta.concrete_fields:
        setattr(row, field.attname, getattr(current, field.attname))
