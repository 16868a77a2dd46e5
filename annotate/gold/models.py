from django.db import models
from django.urls import reverse
from django.utils import timezone

from annotate.jobs.models import Job
from annotate.logs.models import Log
from annotate.projects.models import Member, Project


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


class MergedText(models.Model):
    """What came of asking a model to merge one set of texts. Kept, so it is paid for once."""

    log = models.ForeignKey(Log, models.CASCADE, related_name="merges", db_index=False)
    sources = models.CharField(max_length=64, help_text="A hash of the step and the texts.")
    fingerprint = models.CharField(
        max_length=64, blank=True, help_text="With model and prompt. Empty if no reply came."
    )
    reason = models.TextField()
    ideal_action = models.TextField()
    merge = models.JSONField()
    calls = models.PositiveSmallIntegerField(default=0)
    input_tokens = models.PositiveIntegerField(default=0)
    output_tokens = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["log", "sources", "fingerprint"], name="one_merge")
        ]


class Export(models.Model):
    """A download, for the one person who asked for it. Its file appears only once it is whole."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="exports")
    min_annotators = models.PositiveSmallIntegerField()
    file = models.FileField(upload_to="exports", blank=True)
    job = models.OneToOneField(Job, models.PROTECT, null=True, related_name="+")

    def get_absolute_url(self) -> str:
        return reverse("export", args=[self.member.project.slug, self.pk])
