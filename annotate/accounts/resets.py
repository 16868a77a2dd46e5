"""Links that set a new password: by email, or from an admin."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from annotate.accounts import attempts, guessing, links, mail
from annotate.accounts.attempts import Limit
from annotate.accounts.models import ResetLink
from annotate.jobs.services import enqueue
from annotate.projects import audit
from annotate.projects.models import Member, Topic, User
from annotate.projects.users import require_strong
from annotate.refusals import Conflict, Forbidden, Invalid, NotFound

_MAILED_LIFE = timedelta(hours=1)
_ISSUED_LIFE = timedelta(days=1)


def ask(name: str, address: str) -> None:
    """By username or email. It does the same, and takes as long, whether or not there is one."""
    if not mail.is_set_up():
        raise Conflict("This site sends no email. Ask your project’s admin for a reset link.")
    attempts.spend(
        Limit(f"reset name {attempts.folded(name)}", most=3, minutes=15),
        Limit(f"reset address {address}", most=30, minutes=15),
    )
    named = Q(username__iexact=User.normalize_username(name)) | Q(email__iexact=name)
    user_ids = list(User.objects.filter(named).values_list("pk", flat=True))
    enqueue("accounts.mail_reset", user_ids=user_ids)


def send(user_ids: list[int]) -> str:
    """Says why a letter did not go, if one did not."""
    letters = []
    with transaction.atomic():
        for user in _locked(user_ids).filter(is_active=True).exclude(email=""):
            # Otherwise someone whom the provider has shut out could let themselves back in.
            if user.has_usable_password():
                link = links.to_mail("reset", _new_link(user, _MAILED_LIFE, None)[0])
                subject = "Reset your Rashomon password"
                letters.append(mail.letter(user.email, subject, "reset", user=user, link=link))
    return next(filter(None, mail.send(letters)), "")


def issue(admin: Member, other: Member) -> tuple[str, datetime]:
    """The secret of a link for the admin to pass on, which replaces any such link before it."""
    if other.user_id is None or other.removed:
        raise Conflict(f"{other.name} cannot sign in to this project.")
    if other.user_id == admin.user_id:
        raise Conflict("Change your own password on your account page.")
    with transaction.atomic():
        user = _locked([other.user_id]).get()
        if not (admin.user and _may_reset(admin.user, user)):
            raise Forbidden(
                f"{other.name}’s account reaches beyond the projects of which you are an admin. "
                "Ask a site admin for the link."
            )
        user.reset_links.exclude(issued_by=None).delete()
        text = f"Issued a password reset link for {other.name}."
        audit.record(Topic.ACCOUNTS, admin.user, admin.project, text)
        return _new_link(user, _ISSUED_LIFE, admin.user)


def find(secret: str) -> ResetLink:
    live = ResetLink.objects.filter(expires_at__gt=timezone.now(), user__is_active=True)
    link = live.select_related("user", "issued_by").filter(digest=links.digest(secret)).first()
    if (
        link is None
        or link.seal != link.user.get_session_auth_hash()
        # Since the link was made, the account may have gained a project or the admin lost one.
        or (link.issued_by and not _may_reset(link.issued_by, link.user))
    ):
        raise NotFound("This link has expired, or has been used or replaced. Ask for a new one.")
    return link


def reset(secret: str, password: str) -> User:
    """Whoever else had the account loses every way in: sessions, tokens and single sign-on."""
    user = find(secret).user
    require_strong(password, user.username)
    user.set_password(password)
    with transaction.atomic():
        _locked([user.pk]).get()
        issuer = find(secret).issued_by
        user.save(update_fields=["password"])
        for ways_in in (user.reset_links, user.tokens, user.identities):
            ways_in.all().delete()
        source = f"a link from {issuer.username}" if issuer else "an emailed link"
        audit.record(Topic.ACCOUNTS, user, None, f"Reset their password with {source}.")
    return user


def set_email(user: User, email: str, password: str) -> None:
    """The address can reset the password, so changing it takes the password."""
    if not user.has_usable_password():
        raise Conflict("Your account has no password to reset, so it needs no email address.")
    if email:
        mail.require_address(email, "email")
    with guessing.confirming(user):
        if not user.check_password(password):
            raise Invalid("password", "This is not your password.")
    if email != user.email:
        with transaction.atomic():
            user.email = email
            user.save(update_fields=["email"])
            user.reset_links.all().delete()
            audit.record(Topic.ACCOUNTS, user, None, "Changed their email address.")


def _may_reset(issuer: User, user: User) -> bool:
    """Any admin can add any account to their project, so sharing one project proves nothing.

    A project that they were removed from counts too, since it may bring them back.
    """
    if issuer.is_superuser:
        return True
    theirs = set(user.memberships.filter(project__deleted=False).values_list("project", flat=True))
    governed = {member.project_id for member in issuer.memberships.all() if member.is_admin}
    return not user.is_superuser and bool(theirs) and theirs <= governed


def _locked(user_ids: list[int]) -> QuerySet[User]:
    return User.objects.select_for_update(no_key=True).filter(pk__in=user_ids).order_by("pk")


def _new_link(user: User, life: timedelta, issuer: User | None) -> tuple[str, datetime]:
    secret, now = links.new_secret(), timezone.now()
    user.reset_links.filter(expires_at__lte=now).delete()
    user.reset_links.create(
        digest=links.digest(secret),
        seal=user.get_session_auth_hash(),
        issued_by=issuer,
        expires_at=now + life,
    )
    return secret, now + life
