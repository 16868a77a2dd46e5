"""A search of the logs, for a paginator."""

from django.db.models import Q

from annotate.logs import census, queries
from annotate.logs.models import Log
from annotate.projects.models import Project


class FoundLogs:
    """The census counts them where it can, and earlier pages are passed over in an index."""

    def __init__(
        self, project: Project, *also: Q, q: str = "", split: str = "", state: str = ""
    ) -> None:
        self._project = project
        self._logs = queries.search_logs(project, q, split, state).filter(*also)
        self._kind = None if q or any(also) else queries.of_kind(project, split, state)

    def __len__(self) -> int:
        if self._kind is None:
            return self._logs.count()
        return census.count(self._project, self._kind)

    def __getitem__(self, page: slice) -> list[Log]:
        log_ids = list(self._logs.values_list("pk", flat=True)[page])
        return list(queries.search_logs(self._project).filter(pk__in=log_ids))
