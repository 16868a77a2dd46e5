"""Of a token or a link only a digest is stored, so each is shown once."""

from django.db import models
from django.utils import timezone

from annotate.projects.models import Member, Project, Role, User


class Token(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100)
    prefix = models.CharField(max_length=10, help_text="How the token starts.")
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)
    last_used_at = models.DateTimeField(null=True, help_text="Up to an hour behind.")

    class Meta:
        ordering = ["-pk"]


class InvitationState(models.TextChoices):
    OPEN = "open"
    ACCEPTED = "accepted"
    EXPIRED = "expired"
    REVOKED = "revoked"
    VOID = "void"


class Invitation(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="invitations")
    email = models.EmailField(blank=True)
    label = models.CharField(max_length=254, help_text="Whom it is for: an address, or a name.")
    role = models.CharField(max_length=10, choices=Role)
    screened = models.BooleanField(help_text="Whether it waives screening.")
    digest = models.CharField(max_length=64, unique=True)
    days = models.PositiveSmallIntegerField()
    invited_by = models.ForeignKey(Member, models.CASCADE, related_name="+")
    accepted_by = models.ForeignKey(Member, models.CASCADE, null=True, related_name="+")
    revoked = models.BooleanField(default=False)
    mailed = models.BooleanField(default=False, help_text="Whether the mail server took the link.")
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField()

    class Meta:
        ordering = ["-pk"]

    @property
    def state(self) -> InvitationState:
        if self.accepted_by_id:
            return InvitationState.ACCEPTED
        if self.revoked:
            return InvitationState.REVOKED
        if self.expires_at <= timezone.now():
            return InvitationState.EXPIRED
        return InvitationState.OPEN if self.invited_by.is_admin else InvitationState.VOID


class ResetLink(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="reset_links")
    digest = models.CharField(max_length=64, unique=True)
    seal = models.CharField(max_length=64, help_text="No longer fits once the password changes.")
    issued_by = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    expires_at = models.DateTimeField()


class Identity(models.Model):
    """Who a user is at an OpenID provider."""

    user = models.ForeignKey(User, models.CASCADE, related_name="identities")
    issuer = models.TextField()
    subject = models.TextField()
    label = models.TextField(help_text="What the provider called them, for people to read.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["issuer", field], name=f"one_identity_a_{field}")
            for field in ("subject", "user")
        ]


class Attempt(models.Model):
    """One try that counts against a limit until it expires."""

    key = models.CharField(max_length=64, db_index=True)
    expires_at = models.DateTimeField(db_index=True)
