from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from annotate.agreement import display, queries
from annotate.labeling.queries import skips_in
from annotate.logs.queries import progress_of
from annotate.projects.access import Needs, project_page
from annotate.projects.models import Member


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
    return render(request, "agreement/project.html", context)
