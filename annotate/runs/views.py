import json

from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.csrf import ensure_csrf_cookie

from annotate.labeling.confirming import reveal_or_ask
from annotate.projects.access import Needs, project_page
from annotate.projects.forms import refusals_on
from annotate.projects.models import Member
from annotate.runs import (
    bases,
    bringing,
    downloads,
    ensembles,
    intake,
    queries,
    samples,
    services,
    variants,
)
from annotate.runs.forms import PoolForm, RunForm, split_choices
from annotate.runs.models import RunSource

_PAGE = 50


@project_page(Needs.STAFF, "GET POST")
def run_list(request: HttpRequest, member: Member) -> HttpResponse:
    project, form = member.project, PoolForm(request.POST or None)
    ticked = [int(pk) for pk in request.POST.getlist("runs") if pk.isdecimal() and len(pk) < 16]
    if form.is_valid():
        with refusals_on(form):
            parts = [queries.run_of(project, pk) for pk in sorted(ticked)]
            return redirect(ensembles.pool(project, parts, by=member, **form.cleaned_data))
    page = Paginator(project.runs.select_related("creator"), _PAGE).get_page(
        request.GET.get("page")
    )
    context = {"page": page, "form": form, "ticked": ticked}
    return render(request, "runs/list.html", context, status=400 if form.errors else 200)


@ensure_csrf_cookie
@project_page(Needs.STAFF)
def bring(request: HttpRequest, member: Member) -> HttpResponse:
    context = {"form": RunForm(member.project), "max_bytes": settings.MAX_UPLOAD_BYTES}
    return render(request, "runs/bring.html", context)


@project_page(Needs.STAFF, "GET POST")
def one_run(request: HttpRequest, member: Member, run_id: int) -> HttpResponse:
    run = queries.run_of(member.project, run_id)
    form = RunForm(member.project, request.POST or None, run)
    if form.is_valid():
        with refusals_on(form):
            services.change(run, member, **form.cleaned_data)
            messages.success(request, "The run is changed.")
            return redirect(run)
    context = {
        "run": run,
        "form": form,
        "settings": run.settings and json.dumps(run.settings, ensure_ascii=False, indent=1),
        "options": variants.options_of(run),
        "modelless": run.source == RunSource.MADE and not run.model,
        "trained_on": variants.trained_on(run),
        "diagnosed": samples.logs_of(run).only("name").order_by("pk") if run.limited else (),
        "own": services.is_own(run, member),
        "basis": bases.named(member.project, run.against),
        "check": intake.check_of(run, member),
        "arriving": intake.job_under_way(run),
        "splits": split_choices(member.project),
    }
    return render(request, "runs/run.html", context, status=400 if form.errors else 200)


@project_page(Needs.STAFF, "POST")
def accept(request: HttpRequest, member: Member, run_id: int) -> HttpResponse:
    bringing.accept(run := queries.run_of(member.project, run_id), member)
    return redirect(run)


@project_page(Needs.STAFF, "POST")
def read_again(request: HttpRequest, member: Member, run_id: int) -> HttpResponse:
    run = queries.run_of(member.project, run_id)
    bringing.read_again(run, member, request.POST.get("split", ""))
    return redirect(run)


@project_page(Needs.STAFF, "POST")
def delete(request: HttpRequest, member: Member, run_id: int) -> HttpResponse:
    services.delete(run := queries.run_of(member.project, run_id), member)
    messages.success(request, f"The run {run.name} is deleted.")
    return redirect("runs", member.project.slug)


@project_page(Needs.STAFF, "GET POST", when_archived=True)
def predictions(request: HttpRequest, member: Member, run_id: int) -> HttpResponseBase:
    run = queries.run_of(member.project, run_id)
    queries.require_scored(run)
    question = reveal_or_ask(request, member, samples.logs_of(run), "predictions")
    return question or downloads.predictions(member, run)
