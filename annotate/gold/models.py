from typing import Any

from django.db import models
from django.utils import timezone

from annotate.jobs.models import Job
from annotate.logs.models import Log
from annotate.projects.models import Member, Project
from attribution.labels import GoldStep, Merge

IMPORTED = "imported"
"""The fingerprint of a merge that came in a gold file."""


class Text(models.Model):
    """A reason and an ideal action for one set of perspectives."""

    sources = models.CharField(max_length=64, help_text="A hash of the step and the texts.")
    reason = models.TextField()
    ideal_action = models.TextField()
    merge = models.JSONField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True

    @staticmethod
    def fields_of(step: GoldStep) -> dict[str, Any]:
        return step.model_dump(mode="json", include={"reason", "ideal_action", "merge"})

    @property
    def by_model(self) -> bool:
        return bool(self.merge["method"] == "model")

    def put_on(self, step: GoldStep) -> GoldStep:
        texts = {"reason": self.reason, "ideal_action": self.ideal_action}
        return step.model_copy(update={**texts, "merge": Merge.model_validate(self.merge)})


class MergedText(Text):
    """What came of asking a model to merge one set of texts. Kept, so it is paid for once."""

    log = models.ForeignKey(Log, models.CASCADE, related_name="merges", db_index=False)
    fingerprint = models.CharField(
        max_length=64, blank=True, help_text="With model and prompt. Empty if no reply came."
    )
    attempt = models.PositiveBigIntegerField(default=0, help_text="The Remerge that asked, if any.")
    calls = models.PositiveSmallIntegerField(default=0)
    input_tokens = models.PositiveIntegerField(default=0)
    output_tokens = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["log", "sources", "fingerprint", "attempt"], name="one_merge"
            )
        ]


class Action(models.TextChoices):
    APPROVED = "approved"
    UNAPPROVED = "unapproved"
    EDITED = "edited"
    CHOSE = "chose"
    IMPORTED = "imported"


class Decision(Text):
    """What a reviewer made of one step's texts. Never changed: the step's last one is in force."""

    log = models.ForeignKey(Log, models.CASCADE, related_name="decisions")
    step = models.PositiveIntegerField()
    action = models.CharField(max_length=10, choices=Action)
    member = models.ForeignKey(Member, models.RESTRICT, null=True, related_name="+")
    perspectives = models.JSONField(null=True, help_text="Null if they came stale in a gold file.")
    approved = models.BooleanField()
    chosen = models.BooleanField(help_text="The texts stand even without approval.")

    @staticmethod
    def snapshot(step: GoldStep) -> list[dict[str, Any]]:
        return [view.model_dump(mode="json") for view in step.perspectives]

    @property
    def holds(self) -> bool:
        """Whether its texts are the gold's, whatever is merged later."""
        return self.approved or self.chosen


class Comment(models.Model):
    log = models.ForeignKey(Log, models.CASCADE, related_name="comments")
    step = models.PositiveIntegerField()
    member = models.ForeignKey(Member, models.RESTRICT, related_name="+")
    text = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)


class ReviewTally(models.Model):
    """One log's gold steps by their review, made afresh under the log's lock."""

    log = models.OneToOneField(Log, models.CASCADE, primary_key=True, related_name="review_tally")
    label_version = models.PositiveIntegerField()
    steps = models.PositiveIntegerField()
    disputed = models.PositiveIntegerField(help_text="Marked by some of its readers, but not all.")
    approved = models.PositiveIntegerField()
    unreviewed = models.PositiveIntegerField()
    stale = models.PositiveIntegerField()


class Remerge(models.Model):
    """A reviewer's request to have one step merged again."""

    log = models.ForeignKey(Log, models.CASCADE, related_name="remerges")
    step = models.PositiveIntegerField()
    job = models.OneToOneField(Job, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)


class MergeRun(models.Model):
    """Merging a whole project. Resuming gives it a new job, and its counts go on."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="merge_runs")
    job = models.OneToOneField(Job, models.PROTECT, null=True, related_name="+")
    cancelled = models.BooleanField(default=False)
    at_log = models.PositiveBigIntegerField(null=True, help_text="The log that it is merging.")
    total = models.PositiveIntegerField(null=True, help_text="Null until the steps are counted.")
    merged = models.PositiveIntegerField(default=0)
    verbatim = models.PositiveIntegerField(default=0)
    calls = models.PositiveIntegerField(default=0)
    input_tokens = models.PositiveBigIntegerField(default=0)
    output_tokens = models.PositiveBigIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)
