from django.db import models
from django.utils import timezone

from annotate.jobs.models import Job
from annotate.logs.models import Log
from annotate.projects.models import Project


class Tally(models.Model):
    """Who marked which steps of one log: all that the project's statistics need of it."""

    log = models.OneToOneField(Log, models.CASCADE, primary_key=True, related_name="tally")
    label_version = models.PositiveIntegerField()
    speakers = models.JSONField(help_text="The agent of each step.")
    marked = models.JSONField(help_text="Each pseudonym, with their [step, category] pairs.")


class Snapshot(models.Model):
    """A project's agreement under one set of filters, as it stood at one moment."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="snapshots", db_index=False)
    key = models.CharField(max_length=64, blank=True, help_text="Empty without filters.")
    filters = models.JSONField(default=dict)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    asked_at = models.DateTimeField(default=timezone.now)

    report = models.JSONField(null=True, help_text="Null until it is first made.")
    log_ids = models.JSONField(default=dict, help_text="The logs that it rests on, packed.")
    left_out_annotators = models.JSONField(default=dict)
    label_versions = models.PositiveBigIntegerField(
        default=0, help_text="Their sum, over all logs."
    )
    made_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "key"], name="one_snapshot")]
