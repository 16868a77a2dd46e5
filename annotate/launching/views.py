import re
from typing import Any, NamedTuple

from django.core.paginator import Paginator
from django.forms.boundfield import BoundField, BoundWidget
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render

from annotate.labeling.confirming import reveal_or_ask
from annotate.launching import (
    catalogue,
    forecasts,
    judges,
    plans,
    prices,
    queries,
    services,
    training,
)
from annotate.launching.forms import BudgetForm, WishForm
from annotate.launching.models import Training
from annotate.logs.models import Log
from annotate.logs.queries import log_of
from annotate.projects.access import Needs, project_page
from annotate.projects.forms import refusals_on
from annotate.projects.models import Member
from annotate.refusals import Refusal
from annotate.runs import bases
from annotate.runs.models import Run
from annotate.runs.queries import run_of
from attribution.llm import Failure
from attribution.methods import METHODS, Estimate, Method

_LOGS_A_PAGE = 50
_MEANINGS = {failure.value: failure.describe() for failure in Failure}


class _MethodRow(NamedTuple):
    method: Method
    radio: BoundWidget
    options: list[BoundField]
    cost: Estimate | None

    @property
    def tokens(self) -> int:
        """To two figures, since it is a guide."""
        tokens = self.cost.input_tokens + self.cost.output_tokens if self.cost else 0
        return round(tokens, 2 - len(str(tokens)))


@project_page(Needs.STAFF, "GET POST")
def new_run(request: HttpRequest, member: Member) -> HttpResponse:
    """Nothing that asks a model starts until its estimate has been on the page."""
    project, log = member.project, _chosen_log(request, member)
    form = WishForm(project, request.POST or None, log, request.GET.get("method", ""))
    context: dict[str, Any] = {}
    if form.is_valid():
        with refusals_on(form):
            wish = form.wish()
            if METHODS[wish.method].takes_model:
                context = _estimated(request, member, wish)
                agreed = not context["unseen"] and context["budget"].is_valid()
                go = agreed and "start" in request.POST
            else:  # Enter presses the form's first button, though it is hidden
                go = "start" in request.POST or "estimate" in request.POST
            if go:
                budget = context["budget"].cleaned_data if context else {}
                run = services.start(member, wish, name=form.cleaned_data["name"], **budget)
                if log:
                    return redirect("diagnosis", project.slug, run.pk, log.pk)
                return redirect("run-calls", project.slug, run.pk)
    logs = project.logs.filter(pk=log.pk) if log else bases.logs_in(project)
    costs = prices.of_a_middling_log(logs)
    rows = [
        _MethodRow(method, radio, form.options_of(method), costs.get(method.name))
        for radio, method in zip(form["method"], METHODS.values(), strict=True)
    ]
    context |= {
        "form": form,
        "log": log,
        "free": [row for row in rows if not row.method.takes_model],
        "paid": sorted((row for row in rows if row.method.takes_model), key=lambda row: row.tokens),
        "offered": catalogue.offered(),
        "judges": judges.offered(),
        "has_logs": logs.exists(),
    }
    return render(request, "launching/new.html", context)


def _chosen_log(request: HttpRequest, member: Member) -> Log | None:
    if (key := request.GET.get("log")) is None:
        return None
    return log_of(member.project, int(key) if re.fullmatch("[0-9]{1,15}", key) else -1)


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
    found = queries.calls_of(member, run)
    budget = BudgetForm(initial=dict(found))
    if "cancel" in request.POST:
        services.cancel(member, run)
        return redirect(request.path)
    if request.method == "POST":
        budget = BudgetForm(request.POST)
        if not run.model:
            budget.fields.clear()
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
        "learning": run.trained and not Training.objects.filter(run=run).exists(),
    }
    return render(request, f"launching/{'calls' if run.model else 'progress'}.html", context)


def _go_on(request: HttpRequest, member: Member, run: Run, budget: dict[str, Any]) -> None:
    if "resume" in request.POST:
        services.resume(member, run, **budget)
    elif "retry" in request.POST:
        name = request.POST["retry"]
        services.retry(member, run, log_of(member.project, name) if name else None, **budget)
    else:
        raise Refusal("Choose one of the page's buttons.")


@project_page(Needs.STAFF, "GET POST", when_archived=True)
def weights(request: HttpRequest, member: Member, run_id: int) -> HttpResponseBase:
    run = run_of(member.project, run_id)
    question = reveal_or_ask(request, member, training.taught_by(run), "trained weights")
    return question or training.download(member, run)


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
