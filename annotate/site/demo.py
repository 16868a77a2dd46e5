"""The sample study, and the way into it."""

from typing import Any

from django.conf import settings
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from annotate.jobs.inline import own_jobs
from annotate.logs.imports import start_import
from annotate.logs.models import ImportKind
from annotate.projects import members, queries, services
from annotate.projects.models import Project, Role, User
from annotate.releases import describing
from annotate.runs.bringing import bring
from annotate.runs.ensembles import pool
from annotate.site.bundle import FIXTURES
from attribution.formats import InputFile

_PROJECT = "Sample study"
_ORIGIN = "The logs are invented, and the marks of A01, A02 and A03 are model-labelled samples."
_VISITOR = "visitor"
_FILES = {ImportKind.LOGS: "logs.jsonl", ImportKind.LABELS: "labels.csv"}
_RUNS = {
    "Three samples": ("predictions.jsonl", "sampling"),
    "One guess": ("one-guess.jsonl", "all-at-once"),
}


def load_sample_study() -> None:
    """The visitor comes last, so a start that was cut short is finished by the next one."""
    if User.objects.filter(username=_VISITOR, memberships__isnull=False).exists():
        return
    project = queries.find_project(_PROJECT) or services.create_project(
        _PROJECT, guidelines=(FIXTURES / "guidelines.md").read_text(encoding="utf-8")
    )
    for kind, name in _FILES.items():
        with own_jobs():
            start_import(project, kind, _fixture(name))
    _load_runs(project)
    describing.set_credits(project, by=None, description=_ORIGIN)
    visitor = User.objects.filter(username=_VISITOR).first() or User.objects.create_user(_VISITOR)
    members.add_member(project, visitor, Role.ADMIN, by=None, screened=True)


def _load_runs(project: Project) -> None:
    project.runs.all().delete()  # left by a start that was cut short
    invented: dict[str, Any] = {"invented": True, "model": "none", "saw_expected_answer": False}
    for name, (file, method) in _RUNS.items():
        with own_jobs():
            bring(project, _fixture(file), by=None, name=name, method=method, **invented)
    with own_jobs():
        pool(project, list(project.runs.order_by("pk")), name="Both, pooled", by=None)


def _fixture(name: str) -> list[InputFile]:
    """Under its own name, so that the study does not record where Rashomon is installed."""
    path = FIXTURES / name
    return [InputFile(name, lambda: path.open("rb"), path.stat().st_size)]


def context(request: HttpRequest) -> dict[str, bool]:
    return {"demo": settings.DEMO}


@login_not_required
@require_POST
def visit(request: HttpRequest) -> HttpResponse:
    """Routed only by `rashomon demo`, which listens on this machine alone."""
    login(request, User.objects.get(username=_VISITOR))
    return redirect(queries.named_project(_PROJECT))
