"""Raw spans are unmasked and repeat their history, so they are kept only for late ones to join."""

from django.conf import settings
from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from annotate.jobs.models import Job, JobState
from annotate.jobs.running import Progress
from annotate.jobs.services import enqueue
from annotate.projects import members
from annotate.projects.models import Project
from annotate.tracing.models import RawSpan, Trace, TraceState

JOB = "tracing.drop_spans"
_EVERY_SECONDS = 3600
_TRACES_AT_ONCE = 20


def schedule(project_id: int) -> None:
    """Hold the project's lock, or a round that is ending could miss what you store."""
    queued = Job.objects.filter(state=JobState.QUEUED, kind=JOB, arguments__project_id=project_id)
    if not queued.exists():
        enqueue(JOB, delay=_EVERY_SECONDS, project_id=project_id)


def drop_old_spans(project: Project, progress: Progress) -> None:
    now = timezone.now()
    old = _with_spans(project).filter(
        Q(state=TraceState.LOGGED, last_span_at__lte=now - settings.SPANS_KEPT)
        | Q(state=TraceState.REFUSED, last_span_at__lte=now - settings.REFUSED_SPANS_KEPT)
    )
    while True:
        with transaction.atomic():
            members.lock(project)
            chunk = list(old.values_list("pk", flat=True)[:_TRACES_AT_ONCE])
            if not chunk:
                if _with_spans(project).exists():
                    schedule(project.pk)
                return
            RawSpan.objects.filter(trace__in=chunk).update(content="", size=0)
            Trace.objects.filter(pk__in=chunk).update(dropped=F("span_count"))
        progress(0)


def erase(project: Project) -> None:
    """A little at a time, so that nobody else's saves have to wait."""
    while chunk := list(project.traces.values_list("pk", flat=True)[:_TRACES_AT_ONCE]):
        Trace.objects.filter(pk__in=chunk).delete()
    Job.objects.filter(state=JobState.QUEUED, kind=JOB, arguments__project_id=project.pk).delete()


def _with_spans(project: Project) -> QuerySet[Trace]:
    return project.traces.filter(dropped__lt=F("span_count"))
