"""Erasing a deleted project a little at a time, so that nobody else's saves have to wait."""

from django.db import transaction
from django.db.models import Q

from annotate.jobs.models import UNFINISHED, Job
from annotate.jobs.running import Progress
from annotate.labeling.models import Annotation
from annotate.logs import filing, originals
from annotate.projects.models import Project
from annotate.releases import files as release_files
from annotate.releases.models import Export
from annotate.runs.models import Intake
from annotate.screening import services as screening
from annotate.tracing import retention as traces

_LOGS_AT_ONCE = 50


def is_busy(project: Project) -> bool:
    """An import, export or release that is under way would leave files behind."""
    return Job.objects.filter(_jobs_of(project), state__in=UNFINISHED).exists()


def erase(project: Project, progress: Progress) -> None:
    """It may be cut short anywhere and run again: files go before the rows that name them."""
    screening.erase(project)
    traces.erase(project)
    total = project.logs.count()
    while chunk := list(project.logs.values_list("pk", flat=True)[:_LOGS_AT_ONCE]):
        with transaction.atomic():
            Annotation.objects.filter(log__in=chunk).delete()
            project.logs.filter(pk__in=chunk).only("pk").delete()
        progress(1 - project.logs.count() / total)
    filing.erase(project)
    # Files that an earlier version stored lie outside the project's folders.
    for holders in (project.imports.all(), Intake.objects.filter(run__project=project)):
        for files in holders.values_list("files", flat=True):
            originals.discard(files)
    filing.discard(Export.objects.filter(member__project=project).values_list("file", flat=True))
    for release in project.releases.all():
        release_files.discard(release)
    with transaction.atomic():
        jobs = list(Job.objects.filter(_jobs_of(project)).values_list("pk", flat=True))
        project.delete()
        Job.objects.filter(pk__in=jobs).delete()  # their reports quote the files


def _jobs_of(project: Project) -> Q:
    exports = Export.objects.filter(member__project=project)
    intakes = Intake.objects.filter(run__project=project)
    owners = (project.imports.all(), project.releases.all(), exports, intakes)
    return Q(*(Q(pk__in=each.values("job")) for each in owners), _connector=Q.OR)
