"""Making one kind of job fail for good, through the real runner and its hooks."""

from dataclasses import replace
from unittest.mock import patch

from annotate.jobs import registry
from annotate.jobs.models import Job
from annotate.jobs.running import TryLater
from annotate.projects.models import User
from tests.study import run_jobs


def fail(kind, error="The disk is on strike."):
    """Runs what is queued, and gives the last job that failed."""

    def handler(progress, **arguments):
        raise TryLater(error)

    with patch.dict(registry._kinds, {kind: replace(registry.kind(kind), handler=handler)}):
        run_jobs()
    return Job.objects.filter(kind=kind, state="failed").latest("pk")


def site_admin(study):
    User.objects.filter(pk=study.outsider.user.pk).update(is_superuser=True)
    study.outsider.user.refresh_from_db()
    return study.outsider
