from django.db import models
from django.utils import timezone

from annotate.logs.models import Log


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
