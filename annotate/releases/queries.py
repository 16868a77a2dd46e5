"""Releases as people see them, and what stands between the live gold and the next one."""

from datetime import datetime

from django.db.models import Count, Q, QuerySet

from annotate.gold import selection
from annotate.gold.progress import review_progress
from annotate.labeling.models import State
from annotate.labeling.queries import votes
from annotate.logs.queries import wanting_labels
from annotate.projects.models import Project
from annotate.refusals import NotFound
from annotate.releases import describing, files
from annotate.releases.freezing import Totals
from annotate.releases.models import Release
from attribution.about import About
from attribution.datasets import Written
from attribution.formats import clean_text
from attribution.values import Value


class Readiness(selection.Contents):
    """Totals only, so it exposes nobody."""

    min_annotators: int
    incomplete: int
    """Logs that would be in it with fewer than the project's annotators per log."""
    still_offered: int
    """Logs that would be in it and are still offered, the incomplete ones among them."""
    being_revised: int
    """Annotations whose submitted version would be in it."""
    steps: int
    approved: int
    unreviewed: int
    stale: int
    credits_missing: tuple[str, ...]


class FileFacts(Written):
    format: str
    name: str | None
    """Null, like `sha256`, if the format would hold none of the logs."""
    size: int
    sha256: str | None


class ReleaseFacts(Value):
    name: str
    notes: str
    frozen_at: datetime | None
    """Null until its job is done, like `totals`."""
    progress: float
    error: str
    """Why its last job failed. If it is not frozen, its name is free again."""
    totals: Totals | None
    about: About
    files: tuple[FileFacts, ...]


def readiness(project: Project, min_annotators: int | None = None) -> Readiness:
    least = min_annotators or project.annotators_per_log
    logs = project.logs.filter(retired=False, submitted__gte=least)
    counts = logs.aggregate(
        logs=Count("pk"),
        incomplete=Count("pk", filter=Q(submitted__lt=project.annotators_per_log)),
        still_offered=Count("pk", filter=wanting_labels(project)),
    )
    contents = selection.contents(project, project.logs.all(), least, counts.pop("logs"))
    review = review_progress(logs)
    return Readiness(
        **dict(contents),
        **counts,
        **review.model_dump(include={"steps", "approved", "unreviewed", "stale"}),
        min_annotators=least,
        being_revised=votes().filter(log__in=logs, state=State.REVISING, locked=False).count(),
        credits_missing=tuple(describing.lacking(describing.credits_of(project))),
    )


def releases_of(project: Project) -> QuerySet[Release]:
    return project.releases.select_related("job").prefetch_related("files")


def release_named(project: Project, name: str) -> Release:
    if release := releases_of(project).filter(name__iexact=clean_text(name)).first():
        return release
    known = ", ".join(project.releases.values_list("name", flat=True)[:10])
    raise NotFound(
        f"The project has no such release. {f'It has: {known}.' if known else ''}".strip()
    )


def release_before(release: Release) -> Release | None:
    return release.project.releases.filter(pk__lt=release.pk, frozen_at__isnull=False).first()


def pair_to_compare(project: Project, name: str, since: str = "") -> tuple[Release, Release]:
    """By default, with the release before it."""
    new = release_named(project, name)
    old = release_named(project, since) if since else release_before(new)
    if old is None:
        raise NotFound(f"{new.name} is the first release, so there is nothing to compare it with.")
    for release in (old, new):
        files.require_frozen(release)
    return old, new


def facts_of(release: Release) -> ReleaseFacts:
    job, frozen = release.job, release.frozen_at is not None
    return ReleaseFacts(
        name=release.name,
        notes=release.notes,
        frozen_at=release.frozen_at,
        progress=1 if frozen else job.progress if job else 0,
        error=job.error if job and job.finished else "",
        totals=release.totals,
        about=release.about,
        files=tuple(
            FileFacts(
                **file.written,
                format=file.format,
                name=files.name_of(file) if file.path else None,
                size=file.size,
                sha256=file.sha256 or None,
            )
            for file in (release.files.all() if frozen else ())
        ),
    )
