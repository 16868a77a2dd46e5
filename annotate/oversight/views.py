from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.utils.http import content_disposition_header

from annotate.labeling import blindness, returns
from annotate.labeling.confirming import reveal_or_ask
from annotate.labeling.reader import reader_context
from annotate.oversight import annotators, forms, pasting, review, signs, submitted, timesheets
from annotate.oversight.chart import chart_of
from annotate.oversight.dashboard import dashboard_of
from annotate.projects.access import Needs, project_page
from annotate.projects.forms import refusals_on
from annotate.projects.models import Member
from annotate.projects.queries import member_of

_PAGE = 50
_THRESHOLDS = {"signs": signs, "pasting": pasting}


@project_page(Needs.STAFF)
def dashboard(request: HttpRequest, member: Member) -> HttpResponse:
    board = dashboard_of(member.project)
    context = {**dict(board), "chart": chart_of(board.pace), "totals": board}
    return render(request, "oversight/dashboard.html", context)


@project_page(Needs.REVIEWER)
def annotator_list(request: HttpRequest, member: Member) -> HttpResponse:
    everyone = annotators.annotators_of(member)
    context = {"annotators": everyone.annotators, "totals": everyone, **_THRESHOLDS}
    return render(request, "oversight/annotators.html", context)


@project_page(Needs.REVIEWER)
def annotator(request: HttpRequest, member: Member, member_id: int) -> HttpResponse:
    person = annotators.annotator_of(member, member_id)
    context = {"person": person, **_annotations(request, member, member=member_id)}
    return render(request, "oversight/annotator.html", context)


@project_page(Needs.REVIEWER)
def annotation_list(request: HttpRequest, member: Member) -> HttpResponse:
    return render(request, "oversight/annotations.html", _annotations(request, member))


def _annotations(request: HttpRequest, viewer: Member, **fixed: Any) -> dict[str, Any]:
    filters = forms.AnnotationFilter.parse(request.GET)
    found = submitted.search(viewer, **filters | fixed)
    page = Paginator(found, _PAGE).get_page(request.GET.get("page"))
    return {
        "page": page,
        "annotations": submitted.describe(viewer, page),
        "filters": filters,
        "filtered": any(filters.values()),
        **_THRESHOLDS,
    }


@project_page(Needs.REVIEWER)
def return_list(request: HttpRequest, member: Member) -> HttpResponse:
    page = Paginator(submitted.waiting(member), _PAGE).get_page(request.GET.get("page"))
    context = {"page": page, "returns": submitted.describe_waiting(member, page)}
    return render(request, "oversight/returns.html", context)


@project_page(Needs.REVIEWER, "GET POST", when_archived=True)
def review_annotation(request: HttpRequest, member: Member, annotation_id: int) -> HttpResponse:
    project, row = member.project, review.log_under_review(member, annotation_id)
    if question := reveal_or_ask(request, member, project.logs.filter(pk=row.pk), "labels"):
        return question
    if "withdraw" in request.POST:
        returns.withdraw_return(member, annotation_id)
        messages.info(request, "The return is withdrawn.")
        return redirect(request.path)
    form = forms.ReturnForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        with refusals_on(form):
            returns.return_annotation(member, annotation_id, form.cleaned_data["comment"])
            messages.success(
                request, "It is returned. This version counts until they submit again."
            )
            return redirect("review-annotation", project.slug, annotation_id)
    annotation = review.review_of(member, annotation_id)
    latest = annotation.versions[-1]
    marked = [mark.step for mark in latest.marks]
    log = blindness.blind_copy(member, row)
    context = reader_context(project, row, log, min(marked, default=0)) | {
        "annotation": annotation,
        "latest": latest,
        "marked": marked,
        "marks": [(mark, log.steps[mark.step].agent) for mark in latest.marks],
        "form": form,
    }
    return render(request, "oversight/review.html", context)


def timesheet_file(member: Member, query: QueryDict, *, own: bool) -> HttpResponse:
    asked = (forms.Days if own else forms.TimesheetFilter).parse(query)
    chosen = member.pk if own else asked.pop("member")
    of = None if chosen is None else member_of(member.project, chosen)
    parts = (member.project.slug, "timesheet", of and of.pseudonym, *asked.values())
    name = "-".join(str(part) for part in parts if part)
    return HttpResponse(
        timesheets.timesheet(member, of, **asked),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": content_disposition_header(True, f"{name}.csv")},
    )


@project_page(Needs.ADMIN)
def timesheet(request: HttpRequest, member: Member) -> HttpResponse:
    return timesheet_file(member, request.GET, own=False)


@project_page(Needs.MEMBER)
def own_timesheet(request: HttpRequest, member: Member) -> HttpResponse:
    return timesheet_file(member, request.GET, own=True)
