"""The totals that the judge's page and the API show."""

from typing import Literal

from django.db.models import QuerySet

from annotate.judging import docket, queries
from annotate.judging.models import Judging
from annotate.launching import catalogue
from annotate.logs.models import Log
from annotate.projects.models import Member
from annotate.runs import bases, reports
from annotate.runs.models import Run
from annotate.runs.queries import tells_too_much
from attribution.values import Value

JudgingState = Literal[
    "queued", "running", "cancelling", "cancelled", "over_budget", "failed", "done"
]


class JudgingProgress(Value):
    """Of the last start or resumption."""

    judge: str
    state: JudgingState
    error: str
    done: int
    total: int | None
    """Null until the steps are counted."""
    tokens: int
    budget_tokens: int


def given_away(member: Member, run: Run) -> QuerySet[Log]:
    """The logs to reveal before any total is shown. Usually there are none."""
    logs = docket.logs_of(run, bases.named(run.project, run.against))
    return logs if tells_too_much(member, logs) else logs.none()


def progress_of(judging: Judging) -> JudgingProgress:
    return JudgingProgress(
        judge=judging.judge,
        state=judging.state,
        error=judging.job.error if judging.job and not judging.ending else "",
        done=judging.done,
        # The gold may grow while it is judged.
        total=None if judging.total is None else max(judging.total, judging.done),
        tokens=judging.spent,
        budget_tokens=judging.budget_tokens,
    )


def opinion(run: Run) -> reports.Dated:
    return reports.ask(run.project, "judging.opinion", _inputs(run), run_id=run.pk)


def estimate(run: Run, model: str) -> reports.Dated:
    context = catalogue.connected(model).budget.context_tokens
    inputs = _inputs(run, context, queries.texts_version(run.project_id))
    return reports.ask(run.project, "judging.estimate", inputs, run_id=run.pk, model=model)


def _inputs(run: Run, *more: object) -> object:
    basis = bases.named(run.project, run.against)
    return reports.inputs(basis, [run], queries.version([run]), run.model, *more)
