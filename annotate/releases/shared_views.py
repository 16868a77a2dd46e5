"""A release, for whoever has a link to it. Nothing here changes it, or names anyone."""

from django.contrib.auth.decorators import login_not_required
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_GET

from annotate.releases import downloads, queries, sharing
from attribution.datasets import FORMATS
from attribution.datasets.huggingface.citation import citation


@login_not_required
@require_GET
def page(request: HttpRequest, token: str) -> HttpResponse:
    link = sharing.find_link(token)
    facts = queries.facts_of(link.release)
    context = {
        "release": facts,
        "files": [
            (file, FORMATS[file.format], reverse("shared-file", args=[token, file.format]))
            for file in facts.files
        ],
        "checksums": reverse("shared-checksums", args=[token]),
        "citation": citation(facts.about),
        "is_member": sharing.membership_of(link, request.user.pk).exists(),
    }
    response = render(request, "releases/shared.html", context)
    response["X-Robots-Tag"] = "noindex, nofollow"
    return response


@login_not_required
@require_GET
def download(request: HttpRequest, token: str, format: str) -> FileResponse:
    link = sharing.find_link(token)
    return downloads.of_release(sharing.download_by_link(link, format, request.user.pk))


@login_not_required
@require_GET
def checksums(request: HttpRequest, token: str) -> HttpResponse:
    return downloads.of_checksums(sharing.find_link(token).release)
