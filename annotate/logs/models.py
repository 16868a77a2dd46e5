from typing import Any

from django.db import models
from django.urls import reverse

from annotate.jobs.models import Job
from annotate.logs.counting import CountedLogs
from annotate.projects.models import Member, Project
from attribution.logs import NAME_LENGTH

PRIORITIES = {1: "high", 0: "normal", -1: "low"}


class ImportKind(models.TextChoices):
    LOGS = "logs"
    LABELS = "labels"


class Import(models.Model):
    """A batch of files. The originals are kept, and the job's result is the report."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="imports")
    kind = models.CharField(max_length=10, choices=ImportKind)
    uploader = models.ForeignKey(Member, models.RESTRICT, null=True, related_name="+")
    files = models.JSONField(help_text="The name, size and stored path of each file.")
    format = models.CharField(max_length=50, blank=True)
    replace = models.BooleanField(default=False)
    confirmed = models.BooleanField(default=False, help_text="The uploader gives up blindness.")
    only_failed = models.BooleanField(default=False)
    mask_credentials = models.BooleanField(default=False, help_text="The originals are not kept.")
    previewing = models.BooleanField(default=False, help_text="No log is stored until it goes on.")
    preview = models.JSONField(null=True)
    job = models.OneToOneField(Job, models.PROTECT, null=True, related_name="+")

    def get_absolute_url(self) -> str:
        return reverse("import", args=[self.project.slug, self.pk])


class Log(models.Model):
    """Its content never changes after import, so a step number means the same for ever."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="logs")
    source = models.ForeignKey(Import, models.RESTRICT, related_name="logs")
    name = models.CharField(max_length=NAME_LENGTH, help_text="The log's id in files and the API.")
    split = models.CharField(max_length=NAME_LENGTH, blank=True)
    task = models.TextField()
    # JSON as text, because PostgreSQL's jsonb reorders keys and rewrites numbers.
    details = models.TextField(help_text="The log's other fields, as JSON.")
    content_hash = models.CharField(max_length=64)
    step_count = models.PositiveIntegerField()

    priority = models.SmallIntegerField(default=0, help_text="Higher is offered sooner.")
    extra_opinions = models.PositiveSmallIntegerField(default=0)
    retired = models.BooleanField(default=False, help_text="Neither offered nor in the gold.")
    synthetic = models.BooleanField(default=False, help_text="For screening. It stays retired.")

    # Either ends its authors' right to revise unasked. `gold` and `releases` set them.
    approved = models.BooleanField(default=False, help_text="A reviewer has approved all its gold.")
    released = models.BooleanField(default=False, help_text="It is in a release.")

    # `labeling` sets these two, under this row's lock, whenever a vote changes.
    submitted = models.PositiveIntegerField(default=0)
    label_version = models.PositiveIntegerField(default=0)

    objects = CountedLogs.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_log_an_id")]
        indexes = [
            models.Index(fields=["project", "content_hash"]),
            models.Index(fields=["project", "-priority", "-submitted", "id"]),
            models.Index(fields=["project", "id"], name="logs_in_order"),
            models.Index(fields=["project", "split", "id"], name="logs_of_a_split"),
            models.Index(fields=["project", "retired", "submitted", "id"], name="logs_by_state"),
            models.Index(
                fields=["project", "-priority", "-submitted", "id"],
                condition=models.Q(extra_opinions__gt=0),
                name="logs_with_extra_opinions",
            ),
            models.Index(
                fields=["project", "split"],
                condition=models.Q(details__contains='"references":[{'),
                name="logs_with_references",
            ),
        ]

    def save(self, *args: Any, **options: Any) -> None:
        raise TypeError("Use Log.objects.bulk_create or update, which keep the census.")

    def delete(self, *args: Any, **options: Any) -> tuple[int, dict[str, int]]:
        return Log.objects.filter(pk=self.pk).delete()

    @property
    def settled(self) -> bool:
        return self.approved or self.released


class Step(models.Model):
    log = models.ForeignKey(Log, models.CASCADE, related_name="steps", db_index=False)
    number = models.PositiveIntegerField()
    agent = models.CharField(max_length=NAME_LENGTH)
    content = models.TextField()
    details = models.TextField(help_text="The step's other fields, as JSON.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["log", "number"], name="one_step_a_number")]
