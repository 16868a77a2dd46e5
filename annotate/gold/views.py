from django import forms
from django.contrib import messages
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotate.gold import display, exports, queries
from annotate.gold.assembly import NOT_MERGED_YET
from annotate.jobs.queries import under_way
from annotate.labeling.blindness import StillBlind
from annotate.labeling.confirming import reveal_or_ask
from annotate.labeling.queries import skips_in
from annotate.labeling.reader import reader_context
from annotate.logs.queries import log_of, progress_of
from annotate.projects.access import Needs, project_page
from annotate.projects.models import Member
from annotate.refusals import Conflict, Refusal


@project_page(Needs.STAFF)
def project_results(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    agreement = queries.agreement_of(project)
    skipped = project.logs.filter(pk__in=skips_in(project).values("log")).order_by("pk")
    context = {
        "progress": progress_of(project),
        "agreement": agreement,
        "statistics": display.statistics(agreement),
        "vote_shares": display.vote_shares(agreement),
        "matrix": display.matrix(agreement),
        "skipped": skipped.values("pk", "name"),
    }
    return render(request, "gold/project.html", context)


@project_page(Needs.STAFF, "GET POST", when_archived=True)
def log_results(request: HttpRequest, member: Member, log_id: int) -> HttpResponse:
    row = log_of(member.project, log_id)
    if question := reveal_or_ask(request, member, member.project.logs.filter(pk=row.pk)):
        return question
    results = queries.log_results(member, row)
    log = results.log
    ranked = [(step, display.heat(step.consensus)) for step in log.gold]
    top = log.gold[0].step if log.gold else 0
    context = reader_context(member.project, row, log, top) | {
        "results": results,
        "ranked": ranked,
        "heats": [[step.step, heat] for step, heat in ranked],
        "merging": any(step.merge.note == NOT_MERGED_YET for step in log.gold)
        and under_way("gold.refresh", "gold.merge"),
    }
    return render(request, "gold/log.html", context)


class _ExportForm(forms.Form):
    min_annotators = forms.IntegerField(required=False, min_value=1, max_value=1000)
    confirmed = forms.BooleanField(required=False)


@project_page(Needs.STAFF, "POST", when_archived=True)
def start_export(request: HttpRequest, member: Member) -> HttpResponse:
    form = _ExportForm(request.POST)
    if not form.is_valid():
        raise Refusal("The least number of annotations must be a whole number from 1 to 1,000.")
    try:
        return redirect(exports.start_export(member, **form.cleaned_data))
    except StillBlind as blind:
        return render(request, "gold/confirm_export.html", blind.facts | form.cleaned_data)
    except Conflict as refusal:
        messages.error(request, refusal.message)
        return redirect("results", member.project.slug)


@project_page(Needs.STAFF)
def export(request: HttpRequest, member: Member, export_id: int) -> HttpResponse:
    return render(request, "gold/export.html", {"export": queries.own_export(member, export_id)})


def export_file(member: Member, export_id: int) -> FileResponse:
    return FileResponse(
        exports.download(queries.finished_export(member, export_id)),
        as_attachment=True,
        filename=f"{member.project.slug}-gold.jsonl",
        content_type="application/jsonl",
    )


@project_page(Needs.STAFF)
def download(request: HttpRequest, member: Member, export_id: int) -> FileResponse:
    return export_file(member, export_id)
