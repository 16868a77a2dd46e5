from django.db import models

from annotate.logs.models import Log
from annotate.runs.models import Run


class Pick(models.Model):
    """A log that was sent to the front of the queue because this run's samples disagree on it."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="picks", db_index=False)
    log = models.ForeignKey(Log, models.CASCADE, related_name="picks")
    priority_before = models.SmallIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "log"], name="one_pick")]
