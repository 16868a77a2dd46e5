from dataclasses import replace

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from annotate.diagnosis import display, services
from annotate.labeling.confirming import reveal_or_ask
from annotate.logs import reading, step_html, storage
from annotate.logs.queries import log_of
from annotate.projects.access import Needs, project_page
from annotate.projects.models import Member
from annotate.runs.queries import run_of

_NARROWER = 2  # than the reader's column, for which `reading` counts lines


@project_page(Needs.STAFF, "GET POST", when_archived=True)
def diagnosis(request: HttpRequest, member: Member, run_id: int, log_id: int) -> HttpResponse:
    project = member.project
    run, row = run_of(project, run_id), log_of(project, log_id)
    if question := reveal_or_ask(request, member, services.only(row), services.WHAT):
        return question
    log, found = services.diagnosed(member, run, row)
    top = next((each.step for each in found.blamed if each.speaker), None)
    steps = reading.shown_steps(log, top or 0)
    context = {
        "run": run,
        "by": run.name.replace(f" on {row.name}", "") if run.limited else run.name,
        "row": row,
        "found": found,
        "shown": display.shown(log, found),
        "prefix": "",
        "working": found.working,
        "made": found.planned - found.missing,
        "steps": step_html.steps([replace(each, lines=each.lines * _NARROWER) for each in steps]),
        "again": reverse("diagnose-log", args=[project.slug, row.pk]),
    }
    if member.is_reviewer and not project.archived:
        form = reverse("new-rule", args=[project.slug])
        context["new_rule"] = f"{form}?run={run.pk}&log={row.pk}"
    return render(request, "diagnosis/page.html", context)


@project_page(Needs.STAFF, "GET POST", when_archived=True)
def diagnosis_file(request: HttpRequest, member: Member, run_id: int, log_id: int) -> HttpResponse:
    run, row = run_of(member.project, run_id), log_of(member.project, log_id)
    question = reveal_or_ask(request, member, services.only(row), services.WHAT)
    return question or services.download(member, run, row)


@project_page(Needs.STAFF, "GET POST", when_archived=True)
def diagnose_log(request: HttpRequest, member: Member, log_id: int) -> HttpResponse:
    row = log_of(member.project, log_id)
    if question := reveal_or_ask(request, member, services.only(row), services.WHAT):
        return question
    if "rules" in request.POST:
        run = services.run_rules(member, row)
        return redirect("diagnosis", member.project.slug, run.pk, row.pk)
    listed = services.diagnoses_of(member, row)
    context = {
        "row": row,
        "log": storage.load([row])[0],
        "listed": listed,
        "working": any(each.working for each in listed),
    }
    return render(request, "diagnosis/log.html", context)
