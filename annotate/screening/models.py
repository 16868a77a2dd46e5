from django.db import models
from django.urls import reverse
from django.utils import timezone

from annotate.labeling.models import Annotation
from annotate.logs.models import Log
from annotate.projects.models import Member, Project
from annotate.screening.questions import DEFAULT_QUESTIONS, Question
from attribution.values import Value


class Round(models.TextChoices):
    INTERVIEW = "interview", "round one"
    TRIAL = "trial", "round two"


class Result(models.TextChoices):
    PASSED = "passed"
    REJECTED = "rejected"
    RETRY = "retry"


class Plan(models.Model):
    """How a project screens. One that has no row uses the defaults."""

    project = models.OneToOneField(Project, models.CASCADE, related_name="+")
    questions = models.JSONField(default=list, help_text="Empty for the default set.")
    logs_per_trial = models.PositiveSmallIntegerField(default=2)

    def as_questions(self) -> tuple[Question, ...]:
        return tuple(Question(**each) for each in self.questions) or DEFAULT_QUESTIONS


class Decided(models.Model):
    """A round that a reviewer ends. Until it has a result, its candidate sees no feedback."""

    result = models.CharField(max_length=10, choices=Result, blank=True)
    feedback = models.TextField(blank=True)
    reviewer = models.ForeignKey(Member, models.RESTRICT, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    decided_at = models.DateTimeField(null=True)

    class Meta:
        abstract = True


class Interview(Decided):
    member = models.OneToOneField(Member, models.CASCADE, related_name="+")
    questions = models.JSONField(help_text="As they were asked, with their hints.")
    submitted_at = models.DateTimeField(null=True)
    score = models.PositiveSmallIntegerField(null=True)


class Entry(models.Model):
    """What one person wrote under one question: the candidate's answer, or a reviewer's notes."""

    interview = models.ForeignKey(Interview, models.CASCADE, related_name="entries", db_index=False)
    number = models.PositiveSmallIntegerField(help_text="The question's, from 1.")
    author = models.ForeignKey(Member, models.RESTRICT, related_name="+")
    text = models.TextField(blank=True)
    revision = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["interview", "number", "author"], name="one_entry_each")
        ]


class Waiver(models.Model):
    member = models.ForeignKey(Member, models.CASCADE, related_name="+", db_index=False)
    round = models.CharField(max_length=10, choices=Round)
    reason = models.TextField()
    admin = models.ForeignKey(Member, models.RESTRICT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member", "round"], name="one_waiver")]


class KeyStep(Value):
    step: int
    reason: str
    ideal_action: str = ""


class Source(models.TextChoices):
    WRITTEN = "written"
    REFERENCE = "reference"
    GOLD = "gold"


class Key(models.Model):
    """The failures that a screening log is known to have. Show it only through `blindness`."""

    log = models.OneToOneField(Log, models.PROTECT, related_name="screening_key")
    steps = models.JSONField(default=list)
    source = models.CharField(max_length=10, choices=Source, default=Source.WRITTEN)
    min_votes = models.PositiveSmallIntegerField(null=True, help_text="If it came from the gold.")
    revision = models.PositiveIntegerField(default=0)

    def as_values(self) -> tuple[KeyStep, ...]:
        return tuple(KeyStep(**step) for step in self.steps)

    @property
    def origin(self) -> str:
        if self.source == Source.WRITTEN:
            return "Written by a reviewer"
        votes = f" (steps with {self.min_votes} or more votes)" if self.min_votes else ""
        planted = self.source == Source.REFERENCE and self.log.synthetic
        source = "planted fault of a synthetic log" if planted else self.source
        return f"From the {source}{votes}{', then edited' if self.revision > 1 else ''}"


class Trial(Decided):
    member = models.ForeignKey(Member, models.CASCADE, related_name="+")
    correctness = models.PositiveSmallIntegerField(null=True)
    consistency = models.PositiveSmallIntegerField(null=True)
    explanation = models.PositiveSmallIntegerField(null=True)
    show_key = models.BooleanField(default=False, help_text="To the candidate, with the result.")
    revision = models.PositiveIntegerField(default=0, help_text="Of the grades and feedback.")

    class Meta:
        ordering = ["pk"]

    def get_absolute_url(self) -> str:
        return reverse("trial", args=[self.member.project.slug, self.pk])

    @property
    def finished(self) -> bool:
        return all(each.annotation.submission_id for each in self.logs.all())


class TrialLog(models.Model):
    trial = models.ForeignKey(Trial, models.CASCADE, related_name="logs")
    annotation = models.OneToOneField(Annotation, models.CASCADE, related_name="+")
    key = models.JSONField(help_text="The key's steps. It follows edits until the decision.")
    key_origin = models.CharField(max_length=100)
    accepted = models.JSONField(default=list, help_text="Marked steps taken as valid perspectives.")

    class Meta:
        ordering = ["pk"]
