"""Finding logs to screen with. It says which labels a log has, and never what they are."""

import orjson
from django.db.models import F, QuerySet

from annotate.logs.models import Log
from annotate.logs.queries import search_logs
from annotate.projects.models import Project


def search(project: Project, q: str = "") -> QuerySet[Log]:
    """Screening logs first, in the order in which trials get them."""
    logs = search_logs(project, q).defer(None).select_related("screening_key")
    return logs.order_by(F("screening_key__pk").asc(nulls_last=True), "pk")


def has_reference(log: Log) -> bool:
    references = orjson.loads(log.details).get("references", ())
    return any(reference.get("step") is not None for reference in references)
