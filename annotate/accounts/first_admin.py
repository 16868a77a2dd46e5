"""The link that creates the first account."""

from datetime import timedelta

from django.core import signing
from django.db import transaction

from annotate.accounts import names
from annotate.projects.models import User
from annotate.projects.users import create_user, require_strong
from annotate.refusals import NotFound

_SETUP = "first-admin"
_SETUP_LIFE = timedelta(days=1)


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
        names.lock()
        require_setup_token(token)
        require_strong(password, name)
        return create_user(name, password, site_admin=True)


def _has_site_admin() -> bool:
    return User.objects.filter(is_superuser=True).exists()
