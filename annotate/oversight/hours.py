"""The active time that a study has taken, and how much more it will."""

from django.db.models import Count, F, FloatField, Q, Sum
from django.db.models.functions import Cast

from annotate.labeling.models import Annotation
from annotate.labeling.queries import votes
from annotate.logs.queries import target_in, wanting_labels
from annotate.oversight.signs import TIMED
from annotate.projects.models import Project
from attribution.values import Value

_FEWEST_TIMED = 5
_HOUR = 3600


class HoursSpent(Value):
    labelling: float
    """With skipped, unsubmitted and left-out work."""
    trials: float


class HoursLeft(Value):
    hours: float | None
    reason: str | None
    steps: int
    """The steps still to read, once for each annotation that their log lacks."""
    seconds_per_step: float | None
    timed: int
    """The annotations that it rests on."""
    untimed: int
    """Those that were imported or have no recorded time, and so say nothing."""


def hours_spent(project: Project) -> HoursSpent:
    seconds = Annotation.objects.filter(member__project=project).aggregate(
        labelling=Sum("active_seconds", filter=Q(trial=False), default=0),
        trials=Sum("active_seconds", filter=Q(trial=True), default=0),
    )
    return HoursSpent(**{kind: total / _HOUR for kind, total in seconds.items()})


def hours_left(project: Project) -> HoursLeft:
    lacking = Cast(target_in(project) - F("submitted"), FloatField())
    wanting = project.logs.filter(wanting_labels(project))
    steps = wanting.aggregate(steps=Sum(lacking * F("step_count"), default=0))["steps"]
    done = votes().filter(member__project=project)
    timed = done.filter(TIMED).aggregate(
        count=Count("pk"), seconds=Sum("active_seconds"), steps=Sum("log__step_count")
    )
    rate = timed["seconds"] / timed["steps"] if timed["count"] >= _FEWEST_TIMED else None
    reason = None
    if steps and project.archived:
        reason = "The project is archived."
    elif steps and rate is None:
        reason = f"It takes {_FEWEST_TIMED} annotations with a recorded time to tell."
    return HoursLeft(
        hours=None if reason else steps * (rate or 0) / _HOUR,
        reason=reason,
        steps=steps,
        seconds_per_step=rate,
        timed=timed["count"],
        untimed=done.count() - timed["count"],
    )
