from django.db import models

from annotate.jobs.models import Job


class Dismissal(models.Model):
    """A site admin has seen this failure. The job stays failed, for the page that it belongs to."""

    job = models.OneToOneField(Job, models.CASCADE, primary_key=True, related_name="dismissal")
