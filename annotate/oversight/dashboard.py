"""How a study is going. It names no person, and nothing that anyone marked."""

from django.utils import timezone

from annotate.labeling import slots
from annotate.logs.queries import StudyProgress, progress_of
from annotate.oversight import dating
from annotate.oversight.hours import HoursLeft, HoursSpent, hours_left, hours_spent
from annotate.oversight.pace import Finish, Pace, finish_of, pace_of
from annotate.oversight.shortfall import Shortfall, shortfall_of
from annotate.projects.models import Project

KIND = "oversight.dashboard"


class Dashboard(dating.Dating):
    progress: StudyProgress
    held: int
    """The slots that people hold."""
    left: int
    """The annotations still to make, the held ones included."""
    pace: Pace
    finish: Finish
    hours_spent: HoursSpent
    hours_left: HoursLeft
    shortfall: Shortfall


def dashboard_of(project: Project) -> Dashboard:
    return dating.latest(project, KIND, Dashboard, lambda: count(project))


def count(project: Project) -> Dashboard:
    as_of = timezone.now()
    progress, pace, shortfall = progress_of(project), pace_of(project), shortfall_of(project)
    left = progress.wanted - progress.annotations
    return Dashboard(
        as_of=as_of,
        progress=progress,
        held=slots.live_claims().filter(log__project=project, log__retired=False).count(),
        left=left,
        pace=pace,
        finish=finish_of(pace, left, short_handed=shortfall.short_handed),
        hours_spent=hours_spent(project),
        hours_left=hours_left(project),
        shortfall=shortfall,
    )
