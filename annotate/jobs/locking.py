"""Changing several jobs at once, without waiting for one while holding another."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import QuerySet

from annotate.jobs.models import Job


@contextmanager
def free_of(jobs: QuerySet[Job]) -> Iterator[QuerySet[Job]]:
    """Those that nobody else is changing, locked. Waiting for the others could deadlock."""
    with transaction.atomic():
        yield Job.objects.filter(pk__in=jobs.select_for_update(skip_locked=True).values("pk"))
