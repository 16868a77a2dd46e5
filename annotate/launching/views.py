from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotate.labeling.confirming import reveal_or_ask
from annotate.launching import catalogue, forecasts, plans, queries, services
from annotate.launching.forms import BudgetForm, WishForm
from annotate.logs.queries import log_of
from annotate.projects.access import Needs, project_page
from annotate.projects.forms import refusals_on
from annotate.projects.models import Member
from annotate.refusals import Refusal
from annotate.runs import bases
from annotate.runs.models import Run
from annotate.runs.queries import run_of
from attribution.llm import Failure
from attribution.methods import METHODS

_LOGS_A_PAGE = 50
_MEANINGS = {failure.value: failure.describe() for failure in Failure}


@project_page(Needs.STAFF, "GET POST")
def new_run(request: HttpRequest, member: Member) -> HttpResponse:
    """Nothing starts until its estimate has been on the page."""
    form = WishForm(member.project, request.POST or None)
    context: dict[str, Any] = {}
    if form.is_valid():
        with refusals_on(form):
            wish = form.wish()
            context = _estimated(request, member, wish)
            budget = context["budget"]
            if "start" in request.POST and not context["unseen"] and budget.is_valid():
                name = form.cleaned_data["name"]
                run = services.start(member, wish, name=name, **budget.cleaned_data)
                return redirect("run-calls", member.project.slug, run.pk)
    context |= {
        "form": form,
        "methods": list(zip(form["method"], METHODS.values(), strict=True)),
        "offered": catalogue.offered(),
        "has_logs": bases.logs_in(member.project).exists(),
    }
    return render(request, "launching/new.html", context)


def _estimated(request: HttpRequest, member: Member, wish: plans.Wish) -> dict[str, Any]:
    plan = plans.plan_of(member.project, wish)
    forecast, sent = forecasts.forecast(plan), request.POST
    shown = f"{wish.model_dump_json()} {forecast.logs}"
    unseen = sent.get("shown") != shown
    typed = {name: sent.get(name, "") for name in BudgetForm.base_fields}
    if "shown" not in sent or (unseen and typed["budget_tokens"] == sent.get("suggested")):
        typed["budget_tokens"] = f"{forecast.suggested_budget_tokens:,}"
    return {
        "forecast": forecast,
        "plan": plan,
        "shown": shown,
        "unseen": unseen,
        "budget": BudgetForm(typed),
    }


@project_page(Needs.STAFF, "GET POST")
def calls(request: HttpRequest, member: Member, run_id: int) -> HttpResponse:
    run = run_of(member.project, run_id)
    found = queries.calls_of(run)
    budget = BudgetForm(initial=dict(found))
    if "cancel" in request.POST:
        services.cancel(member, run)
        return redirect(request.path)
    if request.method == "POST":
        budget = BudgetForm(request.POST)
        if budget.is_valid():
            with refusals_on(budget):
                _go_on(request, member, run, budget.cleaned_data)
                return redirect(request.path)
    # The heading must not say other than the figures, which were read after it.
    run.state = found.state
    page = Paginator(queries.failed_logs(run), _LOGS_A_PAGE).get_page(request.GET.get("page"))
    logs = list(page)
    context = {
        "run": run,
        "calls": found,
        "failed": sum(found.failed.values()),
        "kinds": [(kind, _MEANINGS.get(kind, ""), n) for kind, n in found.failed.items()],
        "budget": budget,
        "page": page,
        "failures": list(zip(logs, queries.failures_in(run, logs), strict=True)),
    }
    return render(request, "launching/calls.html", context)


def _go_on(request: HttpRequest, member: Member, run: Run, budget: dict[str, Any]) -> None:
    if "resume" in request.POST:
        services.resume(member, run, **budget)
    elif "retry" in request.POST:
        name = request.POST["retry"]
        services.retry(member, run, log_of(member.project, name) if name else None, **budget)
    else:
        raise Refusal("Choose one of the page's buttons.")


@project_page(Needs.STAFF, "GET POST", when_archived=True)
def replies(request: HttpRequest, member: Member, run_id: int, log_id: int) -> HttpResponse:
    run, log = run_of(member.project, run_id), log_of(member.project, log_id)
    queries.launch_of(run)
    logs = member.project.logs.filter(pk=log.pk)
    if question := reveal_or_ask(request, member, logs, "model’s replies"):
        return question
    found = queries.failed_replies(member, run, log)
    shown = [(reply, _MEANINGS.get(reply.failure, "")) for reply in found.replies]
    context = {"run": run, "log": log, "found": found, "replies": shown}
    return render(request, "launching/replies.html", context)
