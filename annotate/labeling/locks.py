"""Row locks, to be taken in this order: member, log, annotation.

SQLite ignores them, since its write transactions already run one at a time.
"""

from django.db.models import QuerySet

from annotate.labeling.models import Annotation
from annotate.logs.models import Log
from annotate.projects.models import Member


def lock_member(member: Member) -> None:
    Member.objects.select_for_update(no_key=True).only("pk").get(pk=member.pk)


def lock_log(log_id: int) -> Log:
    return Log.objects.select_for_update(no_key=True).only("submitted").get(pk=log_id)


def lock_logs(logs: QuerySet[Log]) -> None:
    list(logs.select_for_update(no_key=True).order_by("pk").values_list("pk"))


def lock_annotation(annotation: Annotation) -> None:
    """Also brings the instance up to date, keeping the member and log that it has loaded."""
    current = Annotation.objects.select_for_update(no_key=True).get(pk=annotation.pk)
    for field in Annotation._meta.concrete_fields:
        setattr(annotation, field.attname, getattr(current, field.attname))
