from datetime import UTC, datetime

from django.db import models
from django.urls import reverse
from django.utils import timezone

from annotate.logs.models import Log
from annotate.projects.models import Member
from attribution import labels
from attribution.logs import NAME_LENGTH

UNTIL_RELEASED = datetime(9999, 1, 1, tzinfo=UTC)
"""The end of the claim on a log that an admin assigned."""


class State(models.TextChoices):
    DRAFT = "draft"
    SUBMITTED = "submitted"
    REVISING = "revising"
    SKIPPED = "skipped"


class Annotation(models.Model):
    """One person's reading of one log. Its marks are the working copy; `submission` is the vote."""

    log = models.ForeignKey(Log, models.PROTECT, related_name="annotations")
    member = models.ForeignKey(Member, models.RESTRICT, related_name="annotations")
    state = models.CharField(max_length=10, choices=State, default=State.DRAFT)
    submission = models.OneToOneField("Submission", models.RESTRICT, null=True, related_name="+")
    locked = models.BooleanField(default=False, help_text="Its author is no longer blind.")
    claimed_until = models.DateTimeField(null=True, help_text="A draft holds a slot until then.")
    claim_epoch = models.PositiveIntegerField(default=0, help_text="Its author's, at the claim.")
    released = models.BooleanField(default=False, help_text="An admin took its slot away.")
    trial = models.BooleanField(default=False, help_text="For screening: no slot, and no vote.")
    skip_reason = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    read = models.JSONField(default=list, help_text="The steps that its author has looked at.")
    position = models.PositiveIntegerField(default=0, help_text="The step that they were at.")
    active_seconds = models.FloatField(default=0)
    timed_until = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["log", "member"], name="one_reading_each")]
        indexes = [
            models.Index(
                fields=["claimed_until"],
                condition=models.Q(claimed_until__isnull=False),
                name="claims",
            ),
            models.Index(fields=["member", "id"], name="own_work"),
            models.Index(fields=["member", "state"], name="own_work_by_state"),
            models.Index(fields=["member"], condition=models.Q(trial=True), name="trials"),
            models.Index(
                fields=["member"],
                condition=models.Q(submission__isnull=False, trial=False),
                name="submitted_work",
            ),
            models.Index(fields=["log"], condition=models.Q(state="skipped"), name="skips"),
        ]

    def get_absolute_url(self) -> str:
        return reverse("workspace", args=[self.member.project.slug, self.pk])

    @property
    def editable(self) -> bool:
        return self.state in (State.DRAFT, State.REVISING) and not self.locked

    @property
    def claimed(self) -> bool:
        current = self.claim_epoch == self.member.claim_epoch
        return current and self.claimed_until is not None and self.claimed_until > timezone.now()

    @property
    def assigned(self) -> bool:
        return self.claimed and self.claimed_until == UNTIL_RELEASED


class Mark(models.Model):
    """Unmarking clears `failure` and keeps the text, so that it can be undone."""

    annotation = models.ForeignKey(Annotation, models.CASCADE, related_name="marks", db_index=False)
    step = models.PositiveIntegerField()
    failure = models.BooleanField(default=False)
    reason = models.TextField(blank=True)
    ideal_action = models.TextField(blank=True)
    category = models.CharField(max_length=NAME_LENGTH, blank=True)
    quote = models.TextField(blank=True)
    decisive = models.BooleanField(default=False)
    revision = models.PositiveIntegerField(default=0)
    writers = models.JSONField(default=dict, help_text="The last revision that each tab made.")

    class Meta:
        ordering = ["step"]
        constraints = [models.UniqueConstraint(fields=["annotation", "step"], name="one_mark")]

    def as_value(self) -> labels.Mark:
        return labels.Mark.model_validate(self, from_attributes=True)


class Submission(models.Model):
    """The marks as they stood when they were submitted. Never changed, and never deleted."""

    annotation = models.ForeignKey(Annotation, models.CASCADE, related_name="history")
    marks = models.JSONField()
    imported = models.BooleanField(default=False)
    requested = models.BooleanField(default=False, help_text="A reviewer asked for this revision.")
    guidelines_version = models.PositiveIntegerField(
        null=True, help_text="If imported, another project's."
    )
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]

    @property
    def local_guidelines(self) -> int | None:
        return None if self.imported else self.guidelines_version

    def as_values(self) -> tuple[labels.Mark, ...]:
        return tuple(labels.Mark(**mark) for mark in self.marks)


class Return(models.Model):
    """A reviewer's request to revise one submitted version. The next submission answers it."""

    submission = models.ForeignKey(Submission, models.CASCADE, related_name="returns")
    reviewer = models.ForeignKey(Member, models.RESTRICT, related_name="+")
    comment = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]


SUBMITTED = models.Q(submission__isnull=False, trial=False)
"""Annotations that were submitted for the study, whether or not they count."""
VOTE = SUBMITTED & models.Q(member__left_out=False)


def returned() -> models.Exists:
    """Annotations with a request to revise them that is not answered yet."""
    return models.Exists(Return.objects.filter(submission=models.OuterRef("submission")))


class WorkDay(models.Model):
    """The part of an annotation's active time that fell on one day, in UTC."""

    annotation = models.ForeignKey(Annotation, models.CASCADE, related_name="days", db_index=False)
    day = models.DateField()
    seconds = models.FloatField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["annotation", "day"], name="one_work_day")]


class Exposure(models.Model):
    """This person has seen what others made of this log, and may never label it."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="exposures", db_index=False)
    log = models.ForeignKey(Log, models.CASCADE, related_name="exposures")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member", "log"], name="one_exposure")]
