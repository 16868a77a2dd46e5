from django import forms
from django.contrib import messages
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotate.labeling.blindness import StillBlind
from annotate.projects.access import Needs, project_page
from annotate.projects.models import Member
from annotate.refusals import Conflict, Refusal
from annotate.releases import exports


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
        return render(request, "releases/confirm_export.html", blind.facts | form.cleaned_data)
    except Conflict as refusal:
        messages.error(request, refusal.message)
        return redirect("results", member.project.slug)


@project_page(Needs.STAFF)
def export(request: HttpRequest, member: Member, export_id: int) -> HttpResponse:
    return render(
        request, "releases/export.html", {"export": exports.own_export(member, export_id)}
    )


def export_file(member: Member, export_id: int) -> FileResponse:
    return FileResponse(
        exports.download(exports.finished_export(member, export_id)),
        as_attachment=True,
        filename=f"{member.project.slug}-gold.jsonl",
        content_type="application/jsonl",
    )


@project_page(Needs.STAFF)
def download(request: HttpRequest, member: Member, export_id: int) -> FileResponse:
    return export_file(member, export_id)
