from django.contrib.auth.models import AbstractUser
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse
from django.utils import timezone

from attribution.logs import NAME_LENGTH


class User(AbstractUser):
    """An account. A superuser is a site admin, who is an admin of every project."""


class Token(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)


class Project(models.Model):
    slug = models.SlugField(max_length=60, unique=True, allow_unicode=True)
    name = models.CharField(max_length=120)
    guidelines = models.TextField(blank=True)
    annotators_per_log = models.PositiveSmallIntegerField(
        default=3, validators=[MinValueValidator(1), MaxValueValidator(50)]
    )
    show_expected_answer = models.BooleanField(default=True)
    created_at = models.DateTimeField(default=timezone.now)

    def get_absolute_url(self) -> str:
        return reverse("project", args=[self.slug])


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
    WAIVED = "waived"


class Member(models.Model):
    """A person in a project. Without a user, they are known only from a label sheet."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="members")
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="memberships")
    name = models.CharField(max_length=150)
    pseudonym = models.CharField(max_length=20)
    role = models.CharField(max_length=10, choices=Role)
    screening = models.CharField(max_length=10, choices=Screening, default=Screening.PENDING)
    removed = models.BooleanField(default=False)
    joined_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", field], name=f"one_member_a_{field}")
            for field in ("user", "name", "pseudonym")
        ]

    @property
    def screened(self) -> bool:
        return self.screening == Screening.WAIVED

    @property
    def is_admin(self) -> bool:
        return self.role == Role.ADMIN

    @property
    def is_staff(self) -> bool:
        """Whether their role reaches beyond their own work, to the logs and the results."""
        return self.role != Role.ANNOTATOR
