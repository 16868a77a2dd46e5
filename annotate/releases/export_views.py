from django.contrib import messages
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotate.labeling.blindness import StillBlind
from annotate.projects.access import Needs, project_page
from annotate.projects.forms import cleaned
from annotate.projects.models import Member
from annotate.refusals import Conflict
from annotate.releases import downloads, exports, forms, writing
from attribution.datasets import FORMATS


@project_page(Needs.STAFF, "GET POST", when_archived=True)
def start_export(request: HttpRequest, member: Member) -> HttpResponse:
    if request.method == "POST":
        asked = cleaned(forms.ExportForm(request.POST))
        asked["format"] = asked["format"] or "jsonl"
        try:
            return redirect(exports.start_export(member, **asked))
        except StillBlind as blind:
            return render(request, "releases/confirm_export.html", blind.facts | asked)
        except Conflict as refusal:
            messages.error(request, refusal.message)
            return redirect(request.path)
    context = {
        "formats": [(each, writing.why_unavailable(each)) for each in FORMATS.values()],
        "labelled": member.project.logs.filter(retired=False, submitted__gt=0).exists(),
        "earlier": member.exports.select_related("job").order_by("-pk")[:10],
    }
    return render(request, "releases/exports.html", context)


@project_page(Needs.STAFF)
def export(request: HttpRequest, member: Member, export_id: int) -> HttpResponse:
    export = exports.own_export(member, export_id)
    context = {"export": export, "format": FORMATS[export.format]}
    return render(request, "releases/export.html", context)


@project_page(Needs.STAFF)
def download(request: HttpRequest, member: Member, export_id: int) -> FileResponse:
    return downloads.of_export(member, export_id)
