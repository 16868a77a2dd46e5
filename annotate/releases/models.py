from django.db import models
from django.urls import reverse

from annotate.jobs.models import Job
from annotate.projects.models import Member


class Export(models.Model):
    """A download, for the one person who asked for it. Its file appears only once it is whole."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="exports")
    min_annotators = models.PositiveSmallIntegerField()
    file = models.FileField(upload_to="exports", blank=True)
    job = models.OneToOneField(Job, models.PROTECT, null=True, related_name="+")

    def get_absolute_url(self) -> str:
        return reverse("export", args=[self.member.project.slug, self.pk])
