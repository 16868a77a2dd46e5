from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotate.agreement import display, queries
from annotate.agreement.differences import differences
from annotate.agreement.downloads import download
from annotate.agreement.forms import filters_in
from annotate.agreement.pictures.matrix import matrix
from annotate.labeling.blindness import StillBlind
from annotate.labeling.queries import skips_in
from annotate.logs import census
from annotate.projects.access import Needs, project_page
from annotate.projects.models import Member, Project
from annotate.refusals import Invalid, Refusal
from attribution.agreement.glossary import OF_A_PAIR

_SKIPPED_SHOWN = 20


@project_page(Needs.STAFF)
def project_results(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    skipped = _skipped(project, request.GET.get("skipped_after", ""))
    context: dict[str, object] = {
        "has_logs": census.count(project, Q(synthetic=False)) > 0,
        "skipped": skipped[:_SKIPPED_SHOWN],
        "more_skipped": len(skipped) > _SKIPPED_SHOWN,
        "choices": display.selects(queries.choices(project), request.GET),
    }
    try:
        filters = filters_in(request.GET)
        agreement = queries.agreement_of(member, filters)
    except Refusal as refusal:
        status = 400 if isinstance(refusal, Invalid) else 200
        context["refusal"] = refusal
        return render(request, "agreement/project.html", context, status=status)
    context |= {
        "agreement": agreement,
        "query": display.query_string(filters),
        "statistics": display.statistics(agreement),
        "matrix": matrix(agreement),
        "pair_terms": OF_A_PAIR.values(),
        "charts": [(chart, display.bars(chart)) for chart in agreement.charts()],
    }
    return render(request, "agreement/project.html", context)


def _skipped(project: Project, after: str) -> list[tuple[int, str]]:
    """One more than a page shows, if there are as many past that row number."""
    start = int(after) if after.isdecimal() and len(after) < 19 else 0
    logs = skips_in(project).filter(log__gt=start).order_by("log").values_list("log", "log__name")
    return list(logs.distinct()[: _SKIPPED_SHOWN + 1])


@project_page(Needs.STAFF)
def picture(request: HttpRequest, member: Member, picture: str, kind: str) -> HttpResponse:
    return download(member, filters_in(request.GET), picture, kind)


@project_page(Needs.STAFF, "GET POST", when_archived=True)
def pair(request: HttpRequest, member: Member, first: str, second: str) -> HttpResponse:
    filters, confirmed = filters_in(request.GET), "reveal" in request.POST
    try:
        found, page = differences(
            member, (first, second), filters, request.GET.get("page"), confirmed=confirmed
        )
    except StillBlind as blind:
        # Unlike `reveal_or_ask`, this names no log: that would say where the two differ.
        context = {"what": "steps on which they differ", **blind.facts}
        return render(request, "labeling/confirm_reveal.html", context)
    if confirmed:
        return redirect(request.get_full_path())
    context = {"found": found, "page": page, "query": display.query_string(filters)}
    return render(request, "agreement/pair.html", context)
