from django.db import models

from annotate.logs.models import Log
from annotate.projects.models import Project


class Tally(models.Model):
    """Who marked which steps of one log: all that the project's statistics need of it."""

    log = models.OneToOneField(Log, models.CASCADE, primary_key=True, related_name="tally")
    label_version = models.PositiveIntegerField()
    marked = models.JSONField(help_text="Each annotator's pseudonym, with their steps.")


class Snapshot(models.Model):
    """A project's agreement, as it stood at one moment."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True)
    agreement = models.JSONField()
    label_versions = models.PositiveBigIntegerField(help_text="Their sum, over the logs counted.")
    made_at = models.DateTimeField()
