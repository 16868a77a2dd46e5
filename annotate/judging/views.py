from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotate.judging import overview, queries, services, verdicts
from annotate.judging.estimates import JudgeEstimate
from annotate.labeling.confirming import reveal_or_ask
from annotate.launching import catalogue
from annotate.launching.models import LARGEST_BUDGET
from annotate.projects.access import Needs, project_page, require_unarchived
from annotate.projects.models import Member
from annotate.refusals import Conflict, Invalid
from annotate.runs import bases
from annotate.runs.models import Run
from annotate.runs.queries import run_of, scored_run

_LOGS_A_PAGE = 20


class StartForm(forms.Form):
    budget_tokens = forms.IntegerField(
        label="Token budget",
        min_value=1,
        max_value=LARGEST_BUDGET,
        help_text="It stops before a call that is expected to pass this. You can resume.",
    )
    retry_missing = forms.BooleanField(label="Try the missing scores again", required=False)


@project_page(Needs.STAFF, "GET POST", when_archived=True)
def judge(request: HttpRequest, member: Member, run_id: int) -> HttpResponse:
    run = scored_run(member, run_id)
    if question := reveal_or_ask(request, member, overview.given_away(member, run), "scores"):
        return question
    model, form, refusal = request.GET.get("model", ""), None, ""
    if request.method == "POST":
        require_unarchived(member.project)
        form = StartForm(request.POST)
        try:
            if form.is_valid():
                services.start(member, run, model, **form.cleaned_data)
                return redirect(request.path)
        except (Invalid, Conflict) as error:
            refusal = error.message
    context = _standing(run) | {"run": run, "refusal": refusal}
    try:
        if model and not context["under_way"]:
            context |= _offer(run, model, form)
    except Invalid as error:
        context["refusal"] = error.message
    return render(request, "judging/judge.html", context, status=400 if form else 200)


@project_page(Needs.STAFF, "POST", when_archived=True)
def cancel(request: HttpRequest, member: Member, run_id: int) -> HttpResponse:
    services.cancel(member, run_of(member.project, run_id))
    return redirect("judge", member.project.slug, run_id)


@project_page(Needs.STAFF, "GET POST", when_archived=True)
def steps(request: HttpRequest, member: Member, run_id: int) -> HttpResponse:
    judged = verdicts.judged(scored_run(member, run_id))
    if request.method == "POST":
        question = reveal_or_ask(request, member, judged.logs, verdicts.WHAT)
        return question or redirect(request.path)
    page = Paginator(judged.open_to(member), _LOGS_A_PAGE).get_page(request.GET.get("page"))
    rows = list(page)
    context = {
        "run": judged.run,
        "basis": judged.basis,
        "caveats": queries.caveats(judged.run, judged.judge),
        "page": page,
        "logs": list(zip(rows, judged.show(member, rows), strict=True)),
        "withheld": judged.logs.count() - page.paginator.count,
    }
    return render(request, "judging/steps.html", context)


def _standing(run: Run) -> dict[str, Any]:
    judging = queries.judging_of(run)
    context: dict[str, Any] = {
        "basis": bases.named(run.project, run.against),
        "models": catalogue.offered(),
        "no_models": catalogue.NO_MODELS,
        "covers": queries.COVERS,
        "judging": judging and overview.progress_of(judging),
        "under_way": bool(judging and judging.under_way),
    }
    if judging and not judging.under_way:
        report = context["report"] = overview.opinion(run)
        if report.content and not report.stale:
            context["opinion"] = queries.Opinion.model_validate_json(report.content)
    return context


def _offer(run: Run, model: str, form: StartForm | None) -> dict[str, Any]:
    report = overview.estimate(run, model)
    context = {
        "model": model,
        "estimating": report,
        "own_model": queries.OWN_MODEL if queries.is_own_model(run, model) else "",
    }
    if report.stale or not report.content:
        return context | {"form": form}
    estimate = JudgeEstimate.model_validate_json(report.content)
    form = form or StartForm(
        initial={"budget_tokens": estimate.suggested_budget, "retry_missing": True}
    )
    if not estimate.missing:
        del form.fields["retry_missing"]
    return context | {"estimate": estimate, "form": form}
