from django.db import models
from django.urls import reverse
from django.utils import timezone

from annotate.jobs.models import Job
from annotate.logs.models import Log
from annotate.projects.models import Member, Project
from attribution.logs import NAME_LENGTH

RUN_NAME_LENGTH = 100


class RunSource(models.TextChoices):
    BROUGHT = "brought"
    MADE = "made"
    POOLED = "pooled"


class RunState(models.TextChoices):
    WORKING = "working"
    CHECKED = "checked", "Waiting to be accepted"
    STOPPED = "stopped"
    FAILED = "failed"
    READY = "ready"


SCORED = (RunState.READY, RunState.STOPPED)
"""A stopped run is scored on what it has, and every number of it says so."""

TRAINED = "trained in-domain"
LIMITED = "It is a diagnosis of chosen logs, so it has no score."


class Run(models.Model):
    """One method's predictions over a project's logs, or over one split of them."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="runs", db_index=False)
    name = models.CharField(max_length=RUN_NAME_LENGTH)
    split = models.CharField(max_length=NAME_LENGTH, blank=True, help_text="Empty for all logs.")
    against = models.CharField(max_length=60, help_text="The key of a `bases.Basis`.")
    source = models.CharField(max_length=10, choices=RunSource)
    state = models.CharField(max_length=10, choices=RunState, default=RunState.WORKING)
    trouble = models.TextField(blank=True, help_text="Why it stopped or failed.")
    version = models.PositiveIntegerField(default=0, help_text="Rises whenever its state changes.")

    method = models.CharField(max_length=NAME_LENGTH, blank=True)
    model = models.TextField(blank=True, help_text="Several are joined by commas.")
    settings = models.JSONField(default=dict)
    prompt_version = models.CharField(max_length=NAME_LENGTH, blank=True)
    saw_expected_answer = models.BooleanField(null=True)
    invented = models.BooleanField(default=False, help_text="A sample, and no model's result.")
    trained = models.BooleanField(default=False, help_text="Its method learned from labels.")
    limited = models.BooleanField(
        default=False, help_text="A diagnosis of chosen logs, which gets no score."
    )

    mismatched = models.BooleanField(default=False, help_text="Most of its logs are unknown.")

    creator = models.ForeignKey(Member, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-pk"]
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_run_a_name")]

    def get_absolute_url(self) -> str:
        return reverse("run", args=[self.project.slug, self.pk])

    @property
    def scored(self) -> bool:
        return self.state in SCORED

    @property
    def contends(self) -> bool:
        return self.scored and not self.limited

    @property
    def marks(self) -> list[str]:
        """What must be said wherever its numbers are."""
        marks = {
            "sample: invented": self.invented,
            "saw the expected answer": self.saw_expected_answer,
            TRAINED: self.trained,
            "chosen logs only": self.limited,
            "stopped early": self.state == RunState.STOPPED,
            "may be for other logs": self.mismatched,
        }
        return [mark for mark, applies in marks.items() if applies]


class Sample(models.Model):
    """One try on one log. It is never a vote."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="samples", db_index=False)
    log = models.ForeignKey(Log, models.CASCADE, related_name="samples")
    number = models.PositiveIntegerField()
    failure = models.CharField(max_length=NAME_LENGTH, blank=True)
    prediction = models.TextField(help_text="As JSON, without the log and the number.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "log", "number"], name="one_sample")]


class Intake(models.Model):
    """How a run that was brought or pooled came in."""

    run = models.OneToOneField(Run, models.CASCADE, primary_key=True, related_name="intake")
    files = models.JSONField(default=list, help_text="The name, size and stored path of each.")
    sources = models.JSONField(default=list, help_text="The runs that its samples came from.")
    ask_first = models.BooleanField(default=False, help_text="Gaps wait for someone to accept.")
    check_found = models.JSONField(null=True)
    job = models.OneToOneField(Job, models.PROTECT, null=True, related_name="+")


class Report(models.Model):
    """Numbers that take a job to work out, such as a leaderboard. They can always be made again."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+", db_index=False)
    key = models.CharField(max_length=64)
    kind = models.CharField(max_length=30)
    arguments = models.JSONField()
    wanted = models.CharField(max_length=64, help_text="A digest of the inputs when last asked.")
    made_from = models.CharField(max_length=64, blank=True)
    content = models.TextField(blank=True)
    made_at = models.DateTimeField(null=True)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "key"], name="one_report")]
