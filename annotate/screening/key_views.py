from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotate.labeling import blindness
from annotate.labeling.confirming import reveal_or_ask
from annotate.labeling.reader import reader_context
from annotate.logs.forms import LogFilter
from annotate.logs.models import Log
from annotate.logs.queries import log_of
from annotate.projects.access import Needs, project_page
from annotate.projects.forms import refusals_on
from annotate.projects.models import Member
from annotate.refusals import Refusal
from annotate.screening import catalogue, keys, planting
from annotate.screening.forms import CopyForm, KeyStepForm
from annotate.screening.models import KeyStep
from annotate.screening.queries import keys_of, plan_of
from attribution.counting import counted

_PAGE = 50


@project_page(Needs.REVIEWER)
def log_list(request: HttpRequest, member: Member) -> HttpResponse:
    form = LogFilter({"q": request.GET.get("q", "")})
    if not form.is_valid():
        raise Refusal(f"q: {form.errors['q'][0]}")
    project, q = member.project, form.cleaned_data["q"]
    page = Paginator(catalogue.search(project, q), _PAGE).get_page(request.GET.get("page"))
    context = {
        "q": q,
        "page": page,
        "logs": [(log, catalogue.has_reference(log)) for log in page],
        "keyed": keys_of(project).count(),
        "plan": plan_of(project),
        "may_plant": member.is_admin and not project.archived and planting.lacking(project),
    }
    return render(request, "screening/logs.html", context)


@project_page(Needs.ADMIN, "POST")
def add_synthetic(request: HttpRequest, member: Member) -> HttpResponse:
    if added := planting.add_logs(member):
        messages.success(request, f"Added {counted(added, 'synthetic log')}, each with its key.")
    else:
        messages.info(request, "The synthetic logs are already here, with their keys.")
    return redirect("screening-logs", member.project.slug)


@project_page(Needs.REVIEWER, "GET POST", when_archived=True)
def key_page(request: HttpRequest, member: Member, log_id: int) -> HttpResponse:
    row = log_of(member.project, log_id)
    logs = member.project.logs.filter(pk=row.pk)
    if question := reveal_or_ask(request, member, logs, what="key"):
        return question
    if "delete" in request.POST:
        keys.delete_key(member, row)
        still = " The log stays retired." if row.retired else ""
        messages.success(request, f"The key of {row.name} is deleted.{still}")
        return redirect("screening-logs", member.project.slug)
    if "keep_out" in request.POST:
        key = keys.key_of(member, row)
        keys.write_key(member, row, key.as_values(), revision=key.revision, retire=True)
        messages.success(request, f"{row.name} is retired from the study.")
        return redirect(request.path)
    majority = {"min_votes": row.submitted // 2 + 1}
    copying = CopyForm(request.POST if "copy" in request.POST else None, initial=majority)
    refused = {}
    if copying.is_valid():
        with refusals_on(copying):
            return _copy(request, member, row, copying)
    if editing := request.POST.get("editing"):
        form = refused[editing] = _step_form(editing, data=request.POST)
        form.fields["reason"].required = not {"remove", "copy"} & set(request.POST)
        if not copying.is_bound and form.is_valid():
            with refusals_on(form):
                return _save_step(request, member, row, form)
    return _show(request, member, row, copying, refused)


def _step_form(editing: str, **options: Any) -> KeyStepForm:
    """`editing` is the number of a step in the key, or "new"."""
    return KeyStepForm(auto_id=f"key_{editing if editing.isdecimal() else 'new'}_%s", **options)


def _copy(request: HttpRequest, member: Member, log: Log, form: CopyForm) -> HttpResponse:
    source, votes = form.cleaned_data["copy"], form.cleaned_data["min_votes"] or 1
    keys.copy_key(member, log, source, min_votes=votes, retire="retire" in request.POST)
    # Not a success, which would have the browser forget a step typed in the same form.
    messages.info(
        request, f"The key is copied from the {source}. You can edit it.{_retired(request)}"
    )
    return redirect(request.path)


def _save_step(request: HttpRequest, member: Member, log: Log, form: KeyStepForm) -> HttpResponse:
    step, removing = KeyStep.model_validate(form.cleaned_data), "remove" in request.POST
    stored = keys.key_of(member, log).as_values()
    others = [each for each in stored if str(each.step) != request.POST["editing"]]
    keys.write_key(
        member,
        log,
        others if removing else [*others, step],
        revision=form.cleaned_data["revision"],
        retire="retire" in request.POST,
    )
    done = "is removed from" if removing else "is saved in"
    messages.success(request, f"Step {step.step} {done} the key.{_retired(request)}")
    return redirect(f"{request.path}#step-{step.step}")


def _retired(request: HttpRequest) -> str:
    return " The log is retired from the study." if "retire" in request.POST else ""


def _show(
    request: HttpRequest,
    member: Member,
    row: Log,
    copying: CopyForm,
    refused: dict[str, KeyStepForm],
) -> HttpResponse:
    key, log = keys.key_of(member, row), blindness.blind_copy(member, row)
    steps, current = key.as_values(), {"revision": key.revision}
    for form in refused.values():
        form.catch_up(key.revision)
    forms = {str(s.step): _step_form(str(s.step), initial=dict(s) | current) for s in steps}
    forms |= {"new": _step_form("new", initial=current)} | refused
    context = reader_context(member.project, row, log, steps[0].step if steps else 0) | {
        "key": key,
        "key_steps": [(s, log.steps[s.step].agent, forms.pop(str(s.step))) for s in steps],
        "marked": [each.step for each in steps],
        "adding": forms.pop("new"),
        "orphans": forms.items(),
        "copying": copying,
        "has_reference": catalogue.has_reference(row),
        "retire": "retire" in request.POST if request.POST else not row.submitted,
    }
    return render(request, "screening/key.html", context)
