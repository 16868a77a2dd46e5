from django.db.models import QuerySet
from django.utils import timezone

from annotate.jobs import registry
from annotate.jobs.models import UNFINISHED, Job, JobState


def under_way(*kinds: str) -> bool:
    return Job.objects.filter(state__in=UNFINISHED, kind__in=kinds).exists()


def waiting_on(queue: registry.Queue) -> QuerySet[Job]:
    """The jobs that are due, and lack only a thread."""
    due = Job.objects.filter(state=JobState.QUEUED, due_at__lte=timezone.now())
    taken = Job.objects.filter(state=JobState.RUNNING).values("key")
    return due.filter(kind__in=registry.names_on(queue)).exclude(key__in=taken)
