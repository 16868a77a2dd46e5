"""The guidelines' history, and what has changed since a person last read them."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotate.projects import guidelines
from annotate.projects.access import Needs, project_page
from annotate.projects.forms import cleaned
from annotate.projects.models import Member


class _Read(forms.Form):
    version = forms.IntegerField(min_value=1, max_value=10**9)


@project_page(Needs.MEMBER, "GET POST")
def news(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    if request.method == "POST":
        guidelines.acknowledge(member, cleaned(_Read(request.POST))["version"])
        if "label" in request.POST:  # the same POST goes on to claim a log
            return redirect("next", project.slug, preserve_request=True)
        return redirect(project)
    if not guidelines.has_news(member):
        return redirect("guidelines", project.slug, project.guidelines_version)
    since = project.versions.filter(version__gt=member.guidelines_seen)
    context = {
        "latest": since[0],
        "notes": since.exclude(note="").reverse(),
        "passages": guidelines.differences(
            guidelines.version_of(project, member.guidelines_seen), since[0]
        ),
    }
    return render(request, "projects/guidelines_news.html", context)


@project_page(Needs.MEMBER)
def version(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    shown = guidelines.version_of(member.project, number)
    before = guidelines.version_of(member.project, max(1, number - 1))
    context = {
        "shown": shown,
        "passages": guidelines.differences(before, shown),
        "versions": member.project.versions.only("project", "version", "created_at"),
    }
    return render(request, "projects/guidelines_version.html", context)
