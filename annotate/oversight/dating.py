"""Totals of a whole project: made on the spot while it is small, and by a job once it is large."""

from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any, TypeVar

from pydantic import Field

from annotate.jobs.models import JobState
from annotate.logs import census
from annotate.projects.models import Project
from annotate.runs import reports
from attribution.values import Value

_GOOD_FOR = timedelta(minutes=1)


class Dating(Value):
    as_of: datetime
    cached: bool = Field(False, description="Whether it was counted earlier, and lacks later work.")
    stale: bool = Field(False, description="Whether a newer count is due. Asking starts it.")
    error: str | None = Field(None, description="Why the last try to count again failed.")


Totals = TypeVar("Totals", bound=Dating)


def latest(
    project: Project, kind: str, shape: type[Totals], count: Callable[[], Totals], **arguments: Any
) -> Totals:
    """Until a job has made the first count, a large project is counted on the spot too."""
    if census.is_large(project):
        dated = reports.ask(project, kind, _inputs(project), _GOOD_FOR, **arguments)
        if dated.content:
            error = dated.job.error if dated.job and dated.job.state == JobState.FAILED else None
            dating = {"cached": True, "stale": dated.stale, "error": error}
            return shape.model_validate_json(dated.content).model_copy(update=dating)
    return count()


def _inputs(project: Project) -> object:
    """Not the labels: they change all the while, so the clock follows them."""
    people = project.members.order_by("pk").values_list(
        "pk", "screening", "suspended", "removed", "left_out", "cap"
    )
    return [
        census.version(project, labels=False),
        project.state,
        project.annotators_per_log,
        list(people),
    ]
