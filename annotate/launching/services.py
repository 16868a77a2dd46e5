"""Starting, cancelling and resuming a run, and trying its failed samples again."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, count
from typing import TypedDict, Unpack

from django.db import transaction
from django.db.models import Exists, OuterRef

from annotate.launching import forecasts, plans, queries, shifts, tries
from annotate.launching.models import Launch, Stop, Try
from annotate.logs.models import Log
from annotate.projects import audit
from annotate.projects.access import require_unarchived
from annotate.projects.models import Member, Topic
from annotate.refusals import Conflict, Invalid, NotFound
from annotate.runs.models import Run, RunSource, RunState
from annotate.runs.services import create_run, delete, set_state
from annotate.runs.variants import TRAINED_ON, WEIGHTS_NAME
from attribution.counting import counted

_ROWS_AT_ONCE = 1000


class Budget(TypedDict, total=False):
    """For the whole run, with what it has spent. What is left out stays as it is."""

    budget_tokens: int
    budget_calls: int | None


def start(
    member: Member,
    wish: plans.Wish,
    *,
    name: str = "",
    budget_tokens: int | None = None,
    budget_calls: int | None = None,
) -> Run:
    """A diagnosis of chosen logs needs no name, and a method with no model no budget."""
    plan = plans.plan_of(member.project, wish)
    if not plan.recipe.takers:
        budget_tokens = budget_calls = None
    elif budget_tokens is None:
        raise Invalid("budget_tokens", "A method that asks a model needs a budget.")
    recipe, forecast = plan.recipe, forecasts.forecast(plan)
    names = recipe.takers
    contexts = {model.name: model.budget.context_tokens for model in recipe.models}
    more: dict[str, object] = {"samples": plan.samples, "logs": plan.which}
    more |= {"context_tokens": contexts} if names else {}
    more |= {WEIGHTS_NAME: wish.weights, **recipe.method.equipment} if wish.weights else {}
    more |= {TRAINED_ON: plan.basis.key} if recipe.learns else {}
    with transaction.atomic():
        own = member.project.runs.filter(source=RunSource.MADE, creator=member, name=name.strip())
        for failed in own.filter(state=RunState.FAILED):
            delete(failed, None)
        run = create_run(
            member.project,
            RunSource.MADE,
            name=name if name.strip() or not plan.only else _name_for(plan),
            trained=recipe.learns or bool(wish.weights),
            limited=bool(plan.only),
            by=member,
            split=plan.split,
            against=plan.basis.key,
            method=recipe.method.name,
            model=", ".join(names),
            settings=recipe.settings.model_dump(mode="json") | more,
            prompt_version=recipe.method.prompt_version,
            saw_expected_answer=recipe.settings.show_expected_answer,
        )
        log_ids = list(plan.logs().values_list("pk", flat=True))
        firsts = (Try(run=run, log_id=pk, more=plan.samples_a_log - 1) for pk in log_ids)
        Try.objects.bulk_create(firsts, batch_size=_ROWS_AT_ONCE)
        launch = Launch.objects.create(
            run=run,
            model_names=names,
            planned=len(log_ids) * plan.samples_a_log,
            only=plan.only,
            estimate=forecast.model_dump(mode="json"),
            budget_tokens=budget_tokens,
            budget_calls=budget_calls,
        )
        _record(member, f"Started the run {run.name} on {run.model or 'no model'}", launch)
        shifts.add(run)
    return run


def _name_for(plan: plans.Plan) -> str:
    logs = plan.logs().get().name[-60:] if len(plan.only) == 1 else counted(len(plan.only), "log")
    stem = " ".join(f"{plan.recipe.method.name} on {logs}".split())
    taken = {run.name for run in plan.basis.project.runs.filter(name__startswith=stem)}
    names = chain([stem], (f"{stem} ({number})" for number in count(2)))
    return next(name for name in names if name not in taken)


def cancel(member: Member, run: Run) -> None:
    """Calls that are under way cannot be taken back. Their replies are kept for a resumption."""
    with _changing(run) as launch:
        if launch.run.state == RunState.WORKING:
            shifts.stop(launch, Stop.CANCELLED, f"{member.name} cancelled it.")
            _record(member, f"Cancelled the run {run.name}")


def resume(member: Member, run: Run, **budget: Unpack[Budget]) -> None:
    with _changing(run) as launch:
        if launch.run.state != RunState.STOPPED:
            raise Conflict("Only a stopped run can be resumed.", code="not_stopped")
        _go_on(launch, budget, only_retries=False)
        _record(member, f"Resumed the run {run.name}", launch)


def retry(member: Member, run: Run, log: Log | None = None, **budget: Unpack[Budget]) -> None:
    """Make the failed samples again, and no others. Only their failed calls are asked anew."""
    with _changing(run) as launch:
        if launch.run.state == RunState.WORKING:
            raise Conflict("The run is still working. Wait for it, or cancel it.", code="working")
        failed = run.samples.exclude(failure="")
        failed = failed.filter(log=log) if log else failed
        places = list(failed.values_list("log", "number"))
        if not places:
            raise Conflict("There is no failed sample to try again.", code="nothing_failed")
        same = failed.filter(log=OuterRef("log"), number=OuterRef("number"))
        run.replies.filter(Exists(same)).exclude(failure="").update(superseded=True)
        run.tries.filter(again=True).update(again=False)
        Try.objects.bulk_create(
            (Try(run=run, log_id=log_id, number=number, again=True) for log_id, number in places),
            batch_size=_ROWS_AT_ONCE,
            update_conflicts=True,
            unique_fields=["run", "log", "number"],
            update_fields=["again"],
        )
        _go_on(launch, budget, only_retries=True)
        what = counted(len(places), "failed sample")
        _record(member, f"Retried {what} of the run {run.name}", launch)


@contextmanager
def _changing(run: Run) -> Iterator[Launch]:
    queries.launch_of(run)
    try:
        with shifts.locked(run.pk) as launch:
            yield launch
    except shifts.ShiftOver:
        raise NotFound("The run has been deleted.") from None


def _go_on(launch: Launch, budget: Budget, *, only_retries: bool) -> None:
    require_unarchived(launch.run.project)
    plans.recipe_of(launch.run)
    budget = budget if launch.model_names else {}
    tokens = budget.get("budget_tokens", launch.budget_tokens)
    calls = budget.get("budget_calls", launch.budget_calls)
    # Replies that came after a stop make their samples at no cost, whatever the budget.
    if only_retries or launch.stop == Stop.BUDGET:
        if tokens is not None and tokens <= launch.tokens:
            spent = counted(launch.tokens, "token")
            raise Invalid("budget_tokens", f"The run has spent {spent}. Set a budget above that.")
        if calls is not None and calls <= launch.calls:
            spent = counted(launch.calls, "call")
            raise Invalid("budget_calls", f"The run has made {spent}. Set a budget above that.")
    unchanged = (tokens, calls) == (launch.budget_tokens, launch.budget_calls)
    if launch.stop == Stop.BUDGET and unchanged:
        raise Invalid("budget_tokens", "The run stopped at this budget. Set a higher one.")
    launch.budget_tokens, launch.budget_calls = tokens, calls
    launch.stop, launch.only_retries = "", only_retries
    launch.save(update_fields=["budget_tokens", "budget_calls", "stop", "only_retries"])
    tries.ask_held_again(launch)
    set_state(launch.run, RunState.WORKING)
    shifts.add(launch.run)


def _record(member: Member, deed: str, launch: Launch | None = None) -> None:
    if launch and launch.budget_tokens:
        deed += f", with a budget of {counted(launch.budget_tokens, 'token')}"
        deed += f" and {counted(launch.budget_calls, 'call')}" if launch.budget_calls else ""
    audit.record(Topic.SETTINGS, member.user, member.project, f"{deed}.")
