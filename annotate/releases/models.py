from django.db import models
from django.urls import reverse
from django.utils import timezone

from annotate.jobs.models import Job
from annotate.logs.models import Log
from annotate.projects.models import Member, Project


class Listing(models.Model):
    """What a project's makers say of its dataset. A release keeps its own copy."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="+")
    credits = models.JSONField()


class Export(models.Model):
    """The live gold, for the one person who asked for it. Its file appears once it is whole."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="exports")
    format = models.CharField(max_length=20)
    min_annotators = models.PositiveSmallIntegerField()
    file = models.FileField(upload_to="exports", blank=True)
    job = models.OneToOneField(Job, models.PROTECT, null=True, related_name="+")

    def get_absolute_url(self) -> str:
        return reverse("export", args=[self.member.project.slug, self.pk])


class Release(models.Model):
    """A copy of the gold that never changes, from the moment that it has a `frozen_at`."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="releases", db_index=False)
    name = models.CharField(max_length=50)
    notes = models.TextField(blank=True)
    about = models.JSONField(help_text="As it was asked for, and then as it turned out.")
    totals = models.JSONField(null=True)
    job = models.OneToOneField(Job, models.PROTECT, null=True, related_name="+")
    frozen_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-pk"]
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_release")]

    def get_absolute_url(self) -> str:
        return reverse("release-page", args=[self.project.slug, self.name])


class ReleasedLog(models.Model):
    """Enough of one log's gold to compare releases without reading their files."""

    release = models.ForeignKey(Release, models.CASCADE, related_name="entries", db_index=False)
    log = models.ForeignKey(Log, models.CASCADE, related_name="release_entries")
    digest = models.CharField(max_length=64)
    outline = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["release", "log"], name="one_entry")]


class ReleaseFile(models.Model):
    """A release in one format. It is written once, so every download has the same bytes."""

    release = models.ForeignKey(Release, models.CASCADE, related_name="files", db_index=False)
    format = models.CharField(max_length=20)
    path = models.CharField(max_length=200, blank=True, help_text="Empty if it would hold nothing.")
    size = models.PositiveBigIntegerField(default=0)
    sha256 = models.CharField(max_length=64, blank=True)
    written = models.JSONField(help_text="How many logs it holds, and why it leaves others out.")

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["release", "format"], name="one_file")]


class SharedLink(models.Model):
    """Lets anyone who has it download one release. Only its digest is stored."""

    release = models.ForeignKey(Release, models.CASCADE, related_name="links")
    label = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    revoked = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-pk"]
