from datetime import datetime

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from annotate.logs.models import Log
from annotate.projects.models import Project
from attribution.logs import NAME_LENGTH

ID_LENGTH = 64


class TraceOptions(models.Model):
    """A project without this row has the defaults."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="+")
    mask_credentials = models.BooleanField(default=True)


class SendingToken(models.Model):
    """It is nobody's, and opens only its project's endpoint. Only a digest is stored."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="sending_tokens")
    name = models.CharField(max_length=100)
    prefix = models.CharField(max_length=10, help_text="How the token starts.")
    digest = models.CharField(max_length=64, unique=True)
    created_by = models.CharField(max_length=150)
    created_at = models.DateTimeField(default=timezone.now)
    last_used_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-pk"]


class TraceState(models.TextChoices):
    GATHERING = "gathering"
    WAITING = "waiting"  # quiet, but a span that others are part of has not come
    LOGGED = "logged"
    REFUSED = "refused", "No log"


OPEN = (TraceState.GATHERING, TraceState.WAITING)


class Trace(models.Model):
    """It changes only under its project's lock. While it is open, a job is on its way."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="traces", db_index=False)
    key = models.CharField(max_length=ID_LENGTH, help_text="The trace id.")
    title = models.CharField(max_length=NAME_LENGTH, blank=True, help_text="Its root span's name.")
    state = models.CharField(max_length=10, choices=TraceState, default=TraceState.GATHERING)
    reason = models.TextField(blank=True, help_text="Why its spans gave no log.")
    span_count = models.PositiveIntegerField(default=0)
    dropped = models.PositiveIntegerField(default=0, help_text="Spans of which only ids are left.")
    last_span_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "key"], name="one_trace_an_id")]
        indexes = [models.Index(fields=["project", "-last_span_at"])]

    def get_absolute_url(self) -> str:
        return reverse("trace", args=[self.project.slug, self.key])

    @property
    def open(self) -> bool:
        return self.state in OPEN

    @property
    def spans_kept(self) -> int:
        return self.span_count - self.dropped

    @property
    def due_at(self) -> datetime | None:
        """When its log is made, unless more spans come."""
        wait = settings.TRACE_WAIT if self.state == TraceState.WAITING else settings.TRACE_QUIET
        return self.last_span_at + wait if self.open else None

    @property
    def kept_until(self) -> datetime | None:
        logged = self.state == TraceState.LOGGED
        kept = settings.SPANS_KEPT if logged else settings.REFUSED_SPANS_KEPT
        return self.last_span_at + kept if self.spans_kept and not self.open else None


class RawSpan(models.Model):
    """The row outlives its content, so that a repeat is known for one however late it comes."""

    trace = models.ForeignKey(Trace, models.CASCADE, related_name="spans", db_index=False)
    key = models.CharField(max_length=ID_LENGTH, help_text="The span id.")
    parent = models.CharField(max_length=ID_LENGTH, blank=True)
    digest = models.CharField(max_length=32)
    size = models.PositiveIntegerField()
    content = models.TextField(blank=True, help_text="The span as JSON, unmasked, until dropped.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["trace", "key"], name="one_span_an_id")]


class TraceLog(models.Model):
    """A log of a trace. There are several when spans came after the first was put to use."""

    trace = models.ForeignKey(Trace, models.CASCADE, related_name="versions")
    log = models.ForeignKey(Log, models.CASCADE, related_name="+")
    span_count = models.PositiveIntegerField()
    warnings = models.JSONField(default=list)
    masked = models.JSONField(default=dict, help_text="How many credentials of each kind.")

    class Meta:
        ordering = ["pk"]
