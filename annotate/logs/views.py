from typing import Any

from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.csrf import ensure_csrf_cookie

from annotate.logs import imports, previews, queries
from annotate.logs.forms import ImportChoices, LogFilter
from annotate.logs.paging import FoundLogs
from annotate.projects.access import Needs, project_page
from annotate.projects.forms import cleaned
from annotate.projects.models import Member

_PAGE = 50


@project_page(Needs.STAFF)
def log_list(request: HttpRequest, member: Member) -> HttpResponse:
    return render(request, "logs/list.html", listing(request, member))


def listing(request: HttpRequest, member: Member, *also: Q) -> dict[str, Any]:
    """A page of the logs that the address asks for, and what its filter bar needs."""
    filters = cleaned(LogFilter(request.GET))
    logs: Any = FoundLogs(member.project, *also, **filters)
    return {
        "page": Paginator(logs, _PAGE).get_page(request.GET.get("page")),
        "filters": filters,
        "filtered": any([*filters.values(), *also]),
        "splits": queries.splits_of(member.project),
        "states": queries.STATES,
    }


@ensure_csrf_cookie
@project_page(Needs.ADMIN)
def upload(request: HttpRequest, member: Member) -> HttpResponse:
    page = Paginator(queries.imports_of(member), 10).get_page(request.GET.get("page"))
    context = {"page": page, "max_bytes": settings.MAX_UPLOAD_BYTES}
    return render(request, "logs/upload.html", context)


@project_page(Needs.ADMIN, "POST")
def undo_import(request: HttpRequest, member: Member, import_id: int) -> HttpResponse:
    imports.undo_import(batch := queries.import_of(member, import_id), by=member.user)
    undone = "The import is undone, and its logs are removed."
    messages.success(request, "The files are discarded." if batch.previewing else undone)
    return redirect("imports", member.project.slug)


@project_page(Needs.ADMIN, "GET POST")
def import_report(request: HttpRequest, member: Member, import_id: int) -> HttpResponse:
    batch = queries.import_of(member, import_id)
    if request.method == "POST":
        imports.go_on(batch, **cleaned(ImportChoices(request.POST)))
        return redirect(batch)
    if batch.previewing:
        found = {"batch": batch, "preview": previews.preview_of(batch)}
        return render(request, "logs/preview.html", found)
    report = imports.report_of(batch)
    context = {"batch": batch, "report": report, "summary": report and report.summary(batch.kind)}
    return render(request, "logs/import.html", context)
