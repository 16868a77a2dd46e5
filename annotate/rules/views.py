from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotate.labeling.confirming import reveal_or_ask
from annotate.logs.queries import log_of
from annotate.projects.access import Needs, project_page
from annotate.projects.forms import cleaned, refusals_on
from annotate.projects.models import Member
from annotate.refusals import Conflict
from annotate.rules import prefilling, queries, services, trials
from annotate.rules.forms import DiagnosisForm, RuleForm
from annotate.runs import bases
from annotate.runs.queries import run_of
from attribution.methods.rules.method import BUILT_IN

_PAGE = 25


@project_page(Needs.REVIEWER)
def rule_list(request: HttpRequest, member: Member) -> HttpResponse:
    rules = list(member.project.rules.all())
    context = {"rules": rules, "any_on": any(each.on for each in rules), "built_in": BUILT_IN}
    return render(request, "rules/list.html", context)


@project_page(Needs.REVIEWER, "GET POST")
def new(request: HttpRequest, member: Member) -> HttpResponse:
    if request.method == "POST" and "reveal" not in request.POST:
        form = RuleForm(request.POST)
        if form.is_valid():
            with refusals_on(form):
                stored = services.create(member, form.rule)
                messages.success(request, "The rule is saved. It is off until you switch it on.")
                return redirect(stored)
        return _form_page(request, form)
    if not request.GET.keys() & DiagnosisForm.base_fields.keys():
        return _form_page(request, RuleForm())
    project, source = member.project, cleaned(DiagnosisForm(request.GET))
    run, log = run_of(project, source["run"]), log_of(project, source["log"])
    if question := reveal_or_ask(request, member, project.logs.filter(pk=log.pk), prefilling.WHAT):
        return question
    form = RuleForm(None, prefilling.draft(member, run, log, source["step"]))
    return _form_page(request, form, log=log, step=source["step"])


@project_page(Needs.REVIEWER, "GET POST")
def edit(request: HttpRequest, member: Member, rule_id: int) -> HttpResponse:
    if request.method == "GET":
        stored = queries.rule_of(member.project, rule_id)
        fields = stored.rule.model_dump() | {"revision": stored.revision}
        return _form_page(request, RuleForm(None, fields), stored=stored)
    form, overtaken = RuleForm(typed := request.POST.copy()), False
    found = member.project.rules.filter(pk=rule_id)
    if form.is_valid() and found.exists():
        with refusals_on(form):
            try:
                revision = form.cleaned_data["revision"] or 0
                stored = services.change(member, rule_id, form.rule, revision)
            except services.Overtaken as refusal:
                # The page now shows the other version, so saving again is a choice to replace it.
                typed["revision"], overtaken = str(refusal.facts["revision"]), True
                raise
            messages.success(request, "The rule is saved.")
            return redirect(stored)
    if not found.exists():
        form.add_error(None, "This rule has been deleted. Saving will make a new one.")
    return _form_page(request, form, stored=found.first(), overtaken=overtaken)


def _form_page(request: HttpRequest, form: RuleForm, **more: Any) -> HttpResponse:
    status = 400 if form.errors else 200
    return render(request, "rules/form.html", {"form": form, **more}, status=status)


@project_page(Needs.REVIEWER)
def one_rule(request: HttpRequest, member: Member, rule_id: int) -> HttpResponse:
    stored = queries.rule_of(member.project, rule_id)
    basis = trials.basis_for(member, request.GET.get("against"))
    dated, trial = trials.ask(member, stored, basis)
    page = Paginator(trial.listed if trial else (), _PAGE).get_page(request.GET.get("page"))
    context = {
        "stored": stored,
        "basis": basis,
        "bases": bases.offered(member.project, basis),
        "dated": dated,
        "figures": trial and trial.figures,
        "page": page,
        "seen": trial and trials.show(member, stored, trial, list(page)),
    }
    return render(request, "rules/rule.html", context)


@project_page(Needs.REVIEWER, "GET POST", when_archived=True)
def reveal(request: HttpRequest, member: Member, rule_id: int) -> HttpResponse:
    """It asks about every log, since even the number of logs with a hit would tell something."""
    stored = queries.rule_of(member.project, rule_id)
    question = reveal_or_ask(request, member, bases.logs_in(member.project), trials.WHAT)
    return question or redirect(stored)


@project_page(Needs.REVIEWER, "POST")
def switch(request: HttpRequest, member: Member, rule_id: int) -> HttpResponse:
    try:
        stored = services.switch(member, rule_id, on="on" in request.POST)
        messages.success(request, f"The rule is {'on, for new runs' if stored.on else 'off'}.")
    except Conflict as refusal:
        messages.error(request, refusal.message)
    return redirect("rule", member.project.slug, rule_id)


@project_page(Needs.REVIEWER, "POST")
def delete(request: HttpRequest, member: Member, rule_id: int) -> HttpResponse:
    services.delete(member, rule_id)
    messages.success(request, "The rule is deleted.")
    return redirect("rules", member.project.slug)


@project_page(Needs.REVIEWER)
def download(request: HttpRequest, member: Member, rule_id: int | None = None) -> HttpResponse:
    return services.download(member, rule_id)
