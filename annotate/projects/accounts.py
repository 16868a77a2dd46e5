"""Accounts, and the link that creates the first one."""

from datetime import timedelta

from django.contrib.auth.password_validation import validate_password
from django.core import signing
from django.core.exceptions import ValidationError
from django.db import connection, transaction

from annotate.projects.models import User
from annotate.refusals import Invalid, NotFound

_SETUP = "first-admin"
_SETUP_LIFE = timedelta(days=1)


def find_user(name: str) -> User | None:
    return User.objects.filter(username__iexact=User.normalize_username(name)).first()


def create_user(name: str, password: str, *, site_admin: bool = False) -> User:
    user = User(username=User.normalize_username(name), is_superuser=site_admin)
    user.set_password(password)
    try:
        user.clean_fields()
    except ValidationError:
        raise Invalid(
            "name", "A username has 1 to 150 letters, digits and @ . + - _, with no spaces."
        ) from None
    # Label sheets name people without regard to case, so two accounts must differ by more.
    names = User.objects.values_list("username", flat=True)
    if user.username.casefold() in map(str.casefold, names):
        raise Invalid("name", f"The name {name} is taken, perhaps with other capitals.")
    user.save()
    return user


def put_user(name: str, password: str | None, *, site_admin: bool) -> tuple[User, str]:
    """For the operator: create an account or update it, and say which was done."""
    user = find_user(name)
    if user is None:
        if not password:
            raise Invalid("password", f"{name} has no account yet, so it needs a password.")
        return create_user(name, password, site_admin=site_admin), f"Created {name}."
    outcome = f"{name} already has an account."
    if password and not user.check_password(password):
        user.set_password(password)
        outcome += " Its password is changed."
    user.is_superuser |= site_admin
    user.save()
    return user, outcome


def require_strong(password: str, name: str) -> None:
    try:
        validate_password(password, User(username=name))
    except ValidationError as error:
        raise Invalid("password", " ".join(error.messages)) from None


def setup_token() -> str | None:
    """What lets its holder create the site admin, for as long as there is none."""
    return None if _has_site_admin() else signing.dumps("admin", salt=_SETUP)


def require_setup_token(token: str) -> None:
    if _has_site_admin():
        raise NotFound("This link has been used. Sign in instead.")
    try:
        signing.loads(token, salt=_SETUP, max_age=_SETUP_LIFE)
    except signing.BadSignature:
        raise NotFound("This link is not valid. Restart the server to get a new one.") from None


def create_first_admin(token: str, name: str, password: str) -> User:
    with transaction.atomic():
        if connection.vendor == "postgresql":  # there is no row yet to lock
            connection.cursor().execute("LOCK TABLE projects_user IN SHARE ROW EXCLUSIVE MODE")
        require_setup_token(token)
        require_strong(password, name)
        return create_user(name, password, site_admin=True)


def _has_site_admin() -> bool:
    return User.objects.filter(is_superuser=True).exists()
