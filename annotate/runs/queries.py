"""Finding runs, and who may see their totals."""

from django.db.models import Q, QuerySet

from annotate.agreement.withholding import FEWEST_LOGS
from annotate.labeling import blindness
from annotate.logs.models import Log
from annotate.projects.models import Member, Project
from annotate.refusals import Conflict, NotFound
from annotate.runs.models import LIMITED, SCORED, Run


def run_of(project: Project, key: int | str) -> Run:
    """By number, as pages and the API address a run, or by name, as commands do."""
    if run := project.runs.filter(Q(pk=key) if isinstance(key, int) else Q(name=key)).first():
        return run
    raise NotFound("The project has no such run.")


def scored_runs(project: Project, split: str = "") -> QuerySet[Run]:
    """Those that cover this split, or the whole project if none is given."""
    return project.runs.filter(state__in=SCORED, split__in={"", split}).order_by("pk")


def contenders(project: Project, split: str = "") -> QuerySet[Run]:
    """Without the diagnoses, which would score 0 on every log that nobody asked about."""
    return scored_runs(project, split).filter(limited=False)


def scored_run(member: Member, run_id: int) -> Run:
    run = run_of(member.project, run_id)
    require_contender(run)
    return run


def require_scored(run: Run) -> None:
    if not run.scored:
        raise Conflict(f"The run {run.name} is not ready to be scored.", code="not_ready")


def require_contender(run: Run) -> None:
    require_scored(run)
    if run.limited:
        raise Conflict(f"The run {run.name} cannot be used here. {LIMITED}", code="limited")


def tells_too_much(member: Member, logs: QuerySet[Log]) -> bool:
    """Whether a total over these logs rests on so few that it speaks of one they could label."""
    return logs[:FEWEST_LOGS].count() < FEWEST_LOGS and (
        logs.filter(blindness.secret_from(member)).exists()
    )
