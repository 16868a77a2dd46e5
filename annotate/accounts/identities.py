"""Which account someone at the OpenID provider has here. A name or an email never decides it."""

from typing import NamedTuple

from django.conf import settings
from django.db import IntegrityError, transaction

from annotate.accounts.models import Identity
from annotate.projects import audit
from annotate.projects.models import Topic, User
from annotate.refusals import Conflict


class Person(NamedTuple):
    """Someone for whom the provider has vouched."""

    subject: str
    label: str


def provider_name() -> str:
    """Empty when single sign-on is off."""
    return str(settings.OIDC_NAME) if settings.OIDC_ISSUER else ""


def of_user(user: User) -> Identity | None:
    return user.identities.filter(issuer=settings.OIDC_ISSUER).first()


def user_of(person: Person) -> User | None:
    return User.objects.filter(
        identities__issuer=settings.OIDC_ISSUER, identities__subject=person.subject, is_active=True
    ).first()


def connect(user: User, person: Person) -> None:
    if user_of(person) == user:
        return
    try:
        with transaction.atomic():
            user.identities.create(issuer=settings.OIDC_ISSUER, **person._asdict())
            audit.record(Topic.ACCOUNTS, user, None, f"Connected single sign-on as {person.label}.")
    except IntegrityError:
        raise Conflict(
            "Your account is connected to someone else at the provider. Disconnect it first."
            if of_user(user)
            else f"{person.label} is connected to another account here."
        ) from None


def disconnect(user: User) -> None:
    if not user.has_usable_password():
        raise Conflict("Your account has no password, so this is your only way in.")
    with transaction.atomic():
        if user.identities.all().delete()[0]:
            audit.record(Topic.ACCOUNTS, user, None, "Disconnected single sign-on.")
