from django.contrib.auth.models import AbstractUser
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse
from django.utils import timezone

from attribution.logs import NAME_LENGTH


class User(AbstractUser):
    """An account. A superuser is a site admin, who is an admin of every project."""


class ProjectState(models.TextChoices):
    ACTIVE = "active"
    PAUSED = "paused"
    ARCHIVED = "archived"


class Project(models.Model):
    slug = models.SlugField(max_length=60, unique=True, allow_unicode=True)
    name = models.CharField(max_length=120)
    state = models.CharField(max_length=10, choices=ProjectState, default=ProjectState.ACTIVE)
    deleted = models.BooleanField(default=False, help_text="Out of reach, until a job erases it.")
    guidelines = models.TextField(blank=True)
    guidelines_version = models.PositiveIntegerField(default=0)
    annotators_per_log = models.PositiveSmallIntegerField(
        default=3, validators=[MinValueValidator(1), MaxValueValidator(50)]
    )
    show_expected_answer = models.BooleanField(default=True)
    created_at = models.DateTimeField(default=timezone.now)

    def get_absolute_url(self) -> str:
        return reverse("project", args=[self.slug])

    @property
    def paused(self) -> bool:
        return self.state == ProjectState.PAUSED

    @property
    def archived(self) -> bool:
        return self.state == ProjectState.ARCHIVED


class Guidelines(models.Model):
    """What annotators were told, categories included, until the next version. Never changed."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="versions", db_index=False)
    version = models.PositiveIntegerField()
    text = models.TextField(blank=True)
    categories = models.JSONField()
    note = models.TextField(blank=True, help_text="What changed, and why.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-version"]
        constraints = [models.UniqueConstraint(fields=["project", "version"], name="one_version")]


class Category(models.Model):
    """A choice on offer. Marks store its name, so no edit here changes what they mean."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="categories")
    name = models.CharField(max_length=NAME_LENGTH)
    description = models.TextField(blank=True)
    position = models.PositiveIntegerField()
    retired = models.BooleanField(default=False)

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_category")]


class Role(models.TextChoices):
    ADMIN = "admin"
    REVIEWER = "reviewer"
    RESEARCHER = "researcher"
    ANNOTATOR = "annotator"


class Screening(models.TextChoices):
    PENDING = "pending"
    PASSED = "passed"
    CLEARED = "cleared"  # both rounds, at least one of them by a waiver
    WAIVED = "waived"


class Member(models.Model):
    """A person in a project. Without a user, they are known only from a label sheet."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="members")
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="memberships")
    name = models.CharField(max_length=150)
    pseudonym = models.CharField(max_length=20)
    role = models.CharField(max_length=10, choices=Role)
    screening = models.CharField(max_length=10, choices=Screening, default=Screening.PENDING)
    suspended = models.BooleanField(default=False)
    removed = models.BooleanField(default=False)
    left_out = models.BooleanField(default=False, help_text="Their labels are no votes.")
    credited = models.BooleanField(default=False, help_text="The gold names them as an editor.")
    cap = models.PositiveIntegerField(null=True, help_text="The most logs that they are given.")
    claim_epoch = models.PositiveIntegerField(
        default=0, help_text="Rises when they lose the right to label, which ends their claims."
    )
    guidelines_seen = models.PositiveIntegerField(default=0, help_text="0 before their first log.")
    joined_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", field], name=f"one_member_a_{field}")
            for field in ("user", "name", "pseudonym")
        ]

    @property
    def screened(self) -> bool:
        return self.screening != Screening.PENDING

    @property
    def active(self) -> bool:
        return not (self.suspended or self.removed)

    @property
    def may_label(self) -> bool:
        return self.screened and self.active and not self.left_out

    @property
    def is_admin(self) -> bool:
        return self.active and self.role == Role.ADMIN

    @property
    def is_reviewer(self) -> bool:
        """Whether they judge other people's work, as admins also do."""
        return self.active and self.role in (Role.ADMIN, Role.REVIEWER)

    @property
    def is_staff(self) -> bool:
        """Whether their role reaches beyond their own work, to the logs and the results."""
        return self.active and self.role != Role.ANNOTATOR


class Topic(models.TextChoices):
    ROLES = "roles"
    SCREENING = "screening"
    REVEALS = "reveals"
    DOWNLOADS = "downloads"
    DELETIONS = "deletions"
    ASSIGNMENT = "assignment"
    SETTINGS = "settings"
    ACCOUNTS = "accounts"


class Event(models.Model):
    """A line of the audit trail. It holds names as text, so that it outlives what they name."""

    project = models.ForeignKey(Project, models.SET_NULL, null=True, related_name="events")
    project_name = models.CharField(max_length=120, blank=True)
    topic = models.CharField(max_length=10, choices=Topic)
    actor = models.CharField(max_length=150, blank=True, help_text="Empty for the operator.")
    text = models.TextField()
    note = models.TextField(blank=True, help_text="The reason that the actor gave.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-pk"]
