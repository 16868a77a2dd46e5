from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse

from annotate.accounts import links
from annotate.labeling import blindness
from annotate.labeling.confirming import reveal_or_ask
from annotate.projects.access import Needs, project_page
from annotate.projects.forms import cleaned, refusals_on
from annotate.projects.models import Member
from annotate.releases import (
    changes,
    describing,
    downloads,
    files,
    forms,
    freezing,
    queries,
    sharing,
)
from annotate.releases.models import Release
from attribution.datasets import FORMATS

_CHANGES_A_PAGE = 25


@project_page(Needs.STAFF)
def release_list(request: HttpRequest, member: Member) -> HttpResponse:
    releases = [queries.facts_of(each) for each in queries.releases_of(member.project)]
    return render(request, "releases/list.html", {"releases": releases})


@project_page(Needs.STAFF, "GET POST", when_archived=True)
def credits(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    form = forms.CreditsForm(request.POST or None, initial=dict(describing.credits_of(project)))
    if form.is_valid():
        with refusals_on(form):
            describing.set_credits(project, by=member.user, **form.cleaned_data)
            messages.success(request, "The credits are saved.")
            return redirect(
                "new-release" if "freezing" in request.GET else "releases", project.slug
            )
    return render(request, "releases/credits.html", {"form": form})


@project_page(Needs.STAFF, "GET POST", when_archived=True)
def new_release(request: HttpRequest, member: Member) -> HttpResponse:
    project, sent = member.project, request.POST
    chosen = cleaned(forms.Selection(sent or request.GET))
    ready = queries.readiness(project, **chosen)
    # A release is for ever, so only what the page has shown can be frozen.
    freezing_now = bool(sent) and "update" not in sent
    unseen = freezing_now and sent.get("shown") != str(ready.min_annotators)
    form = forms.ReleaseForm(sent if freezing_now and not unseen else None, initial=sent.dict())
    if form.is_valid():
        with refusals_on(form):
            release = freezing.start_release(project, by=member.user, **chosen, **form.options())
            messages.success(request, f"You asked for the release {release.name}.")
            return redirect(release)
    context = {
        "form": form,
        "ready": ready,
        "unseen": unseen,
        "credits": describing.credits_of(project),
    }
    return render(request, "releases/new.html", context)


@project_page(Needs.STAFF, "GET POST", when_archived=True)
def one_release(request: HttpRequest, member: Member, name: str) -> HttpResponse:
    release = queries.release_named(member.project, name)
    if "reveal" in request.POST:
        files.require_frozen(release)
        blindness.reveal(member, files.logs_of(release), confirmed=True)
    elif request.method == "POST":
        sharing.ask_for_missing(release)
        messages.info(request, "The missing formats are being written. Look again shortly.")
    return redirect(release) if request.method == "POST" else _show(request, member, release)


@project_page(Needs.STAFF)
def download(request: HttpRequest, member: Member, name: str, format: str) -> HttpResponseBase:
    release = queries.release_named(member.project, name)
    try:
        return downloads.of_release(sharing.download(member, release, format))
    except blindness.StillBlind:
        return redirect(release)  # which asks


@project_page(Needs.STAFF)
def checksums(request: HttpRequest, member: Member, name: str) -> HttpResponse:
    return downloads.of_checksums(queries.release_named(member.project, name))


@project_page(Needs.STAFF, "GET POST", when_archived=True)
def release_changes(request: HttpRequest, member: Member, name: str) -> HttpResponse:
    project = member.project
    old, new = queries.pair_to_compare(project, name, request.GET.get("since", ""))
    logs = changes.differing_logs(old, new)
    page = Paginator(logs, _CHANGES_A_PAGE).get_page(request.GET.get("page"))
    if question := reveal_or_ask(request, member, project.logs.filter(pk__in=[e.pk for e in page])):
        return question
    context = {
        "old": old,
        "new": new,
        "others": project.releases.filter(frozen_at__isnull=False).exclude(pk=new.pk),
        "totals": changes.totals(old, new),
        "page": page,
        "changes": changes.describe(member, old, new, page),
    }
    return render(request, "releases/changes.html", context)


@project_page(Needs.ADMIN, "POST", when_archived=True)
def share(request: HttpRequest, member: Member, name: str) -> HttpResponse:
    release = queries.release_named(member.project, name)
    form = forms.LinkForm(request.POST)
    if form.is_valid():
        with refusals_on(form):
            link, secret = sharing.share(member, release, form.cleaned_data["label"])
            address = links.to_show(request, "shared", secret)
            return _show(request, member, release, issued=link, address=address)
    return _show(request, member, release, form=form)


@project_page(Needs.ADMIN, "POST", when_archived=True)
def revoke(request: HttpRequest, member: Member, name: str, link_id: int) -> HttpResponse:
    release = queries.release_named(member.project, name)
    sharing.revoke(member, release, link_id)
    messages.success(request, "The link is revoked.")
    return redirect(release)


def _show(request: HttpRequest, member: Member, release: Release, **more: object) -> HttpResponse:
    facts, project = queries.facts_of(release), member.project
    context = {
        "release": facts,
        "job": release.job,
        "files": [
            (
                file,
                FORMATS[file.format],
                reverse("release-file", args=[project.slug, release.name, file.format]),
            )
            for file in facts.files
        ],
        "checksums": reverse("release-checksums", args=[project.slug, release.name]),
        "missing": files.missing_formats(release),
        "at_stake": blindness.at_stake(member, files.logs_of(release)).count(),
        "has_earlier": queries.release_before(release) is not None,
        "links": release.links.all(),
        "still_open": sharing.still_open(release),
        "form": forms.LinkForm(),
    }
    return render(request, "releases/release.html", context | more)
