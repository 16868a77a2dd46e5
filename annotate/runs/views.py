from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from annotate.projects.access import Needs, project_page
from annotate.projects.models import Member
from annotate.runs import queries


@project_page(Needs.STAFF)
def runs(request: HttpRequest, member: Member) -> HttpResponse:
    return render(request, "runs/page.html")


@project_page(Needs.STAFF)
def run(request: HttpRequest, member: Member, run_id: int) -> HttpResponse:
    return render(request, "runs/run_page.html", {"run": queries.run_of(member.project, run_id)})
