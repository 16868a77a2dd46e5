"""How far a run has come, what it has spent, and what failed."""

from collections.abc import Sequence
from typing import Literal

from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from pydantic import Field

from annotate.jobs.models import JobState
from annotate.labeling import blindness
from annotate.launching.forecasts import Forecast
from annotate.launching.models import Launch
from annotate.logs.models import Log
from annotate.projects.models import Member
from annotate.refusals import NotFound
from annotate.runs.models import Run, RunState, Sample
from annotate.runs.queries import tells_too_much
from attribution.llm.recording import Call
from attribution.values import Value


class Spending(Value):
    """Every reply counts, also one that failed or was asked anew."""

    calls: int
    tokens: int = Field(description="The sum of the next three, which the budget limits.")
    input_tokens: int
    output_tokens: int
    guessed_tokens: int = Field(description="Our own count, where a server gave none.")
    superseded_calls: int = Field(description="Those of `calls` that were asked anew.")
    lost_calls: int = Field(description="Under way when a worker died: not counted, maybe billed.")


class RunCalls(Value):
    """Its figures are totals, which name no log and no step."""

    run: int
    state: Literal["working", "stopped", "failed", "ready"]
    stopped_by: Literal["cancelled", "budget", "error"] | None
    trouble: str = Field(description="Why it or a retry stopped, or why a job is to be run again.")
    workers: int = Field(description="Threads on it. After a stop, they wait for their replies.")
    samples: int
    done: int = Field(description="With those that failed.")
    failed: dict[str, int] = Field(description="Samples, by the kind of failure.")
    spent: Spending | None = Field(
        description="Null if the run has under five logs, and the caller could still label one."
    )
    budget_tokens: int | None = Field(description="Null for a method with no model.")
    budget_calls: int | None
    estimate: Forecast


class FailedLog(Value):
    log: str
    failed: dict[str, int]


class FailedReply(Value):
    sample: int
    model: str
    failure: str
    text: str
    superseded: bool


class FailedReplies(FailedLog):
    replies: list[FailedReply] = Field(description="A prompt too long or unserved has no reply.")


def launch_of(run: Run) -> Launch:
    if launch := Launch.objects.select_related("run").filter(pk=run.pk).first():
        return launch
    raise NotFound("This run was not made here, so it has no calls.")


def calls_of(member: Member, run: Run) -> RunCalls:
    launch = launch_of(run)
    run = launch.run
    hitch = run.shifts.filter(job__state=JobState.QUEUED).exclude(job__error="")
    retrying = hitch.values_list("job__error", flat=True).first()
    counts = {
        name: getattr(launch, name) for name in Spending.model_fields if hasattr(launch, name)
    }
    spent = Spending(**counts, superseded_calls=run.replies.filter(superseded=True).count())
    return RunCalls(
        run=run.pk,
        state=run.state,
        stopped_by=launch.stop or None,
        trouble=run.trouble or (retrying if run.state == RunState.WORKING else None) or "",
        workers=run.shifts.filter(job__state=JobState.RUNNING).count(),
        samples=launch.planned,
        done=_standing(run).count(),
        failed=_by_kind(_failed(run)),
        spent=None if _spending_tells(member, run) else spent,
        budget_tokens=launch.budget_tokens,
        budget_calls=launch.budget_calls,
        estimate=Forecast(**launch.estimate),
    )


def failed_logs(run: Run) -> QuerySet[Log]:
    launch_of(run)
    return Log.objects.filter(pk__in=_failed(run).values("log")).only("name").order_by("pk")


def failures_in(run: Run, logs: Sequence[Log]) -> list[FailedLog]:
    """The kind of a failure says nothing of any step, so it is no secret."""
    kinds: dict[int, dict[str, int]] = {log.pk: {} for log in logs}
    rows = _failed(run).filter(log__in=kinds).order_by("failure").values_list("log", "failure")
    for log_id, failure, samples in rows.annotate(Count("pk")):
        kinds[log_id][failure] = samples
    return [FailedLog(log=log.name, failed=kinds[log.pk]) for log in logs]


def failed_replies(member: Member, run: Run, log: Log, *, confirmed: bool = False) -> FailedReplies:
    launch_of(run)
    logs = member.project.logs.filter(pk=log.pk)
    blindness.reveal(member, logs, confirmed=confirmed, what="model’s replies")
    replies = []
    for row in run.replies.filter(log=log).exclude(failure="").order_by("number", "pk"):
        call = Call.model_validate_json(row.call)
        said = {"model": call.model, "text": call.text, "failure": row.failure}
        replies.append(FailedReply(sample=row.number, superseded=row.superseded, **said))
    return FailedReplies(**dict(failures_in(run, [log])[0]), replies=replies)


def _spending_tells(member: Member, run: Run) -> bool:
    """A method that stops at the step that it blames gives that step away by its calls."""
    covered = Q(pk__in=run.samples.values("log")) | Q(pk__in=run.tries.values("log"))
    return bool(run.model) and tells_too_much(member, run.project.logs.filter(covered))


def _standing(run: Run) -> QuerySet[Sample]:
    """Without those that are being made again."""
    if run.state != RunState.WORKING:
        return run.samples.all()
    again = run.tries.filter(log=OuterRef("log"), number=OuterRef("number"))
    return run.samples.filter(~Exists(again))


def _failed(run: Run) -> QuerySet[Sample]:
    return _standing(run).exclude(failure="")


def _by_kind(failed: QuerySet[Sample]) -> dict[str, int]:
    return dict(failed.order_by("failure").values_list("failure").annotate(Count("pk")))
