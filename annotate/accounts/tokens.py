"""API tokens. Only a hash is stored, so a token is shown once."""

from datetime import timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed

from annotate.accounts import links
from annotate.accounts.models import Token
from annotate.projects import audit
from annotate.projects.models import Topic, User
from annotate.refusals import Invalid, NotFound

_USE_NOTED_EVERY = timedelta(hours=1)


def issue_token(user: User, name: str = "Command line") -> str:
    """For the operator."""
    return _create(user, name, by=None)[1]


def create_token(user: User, name: str) -> tuple[Token, str]:
    with transaction.atomic():
        User.objects.select_for_update(no_key=True).get(pk=user.pk)
        if user.tokens.filter(name=name).exists():
            raise Invalid("name", f"You have a token named {name}. Revoke it, or use another name.")
        return _create(user, name, by=user)


def revoke_token(user: User, token_id: int) -> Token:
    with transaction.atomic():
        token = user.tokens.select_for_update().filter(pk=token_id).first()
        if token is None:
            raise NotFound("You have no such token. It may be revoked already.")
        token.delete()
        audit.record(Topic.ACCOUNTS, user, None, f"Revoked the API token “{token.name}”.")
    return token


def _create(user: User, name: str, *, by: User | None) -> tuple[Token, str]:
    secret = f"rsh_{links.new_secret()}"
    with transaction.atomic():
        token = user.tokens.create(name=name, prefix=secret[:8], digest=links.digest(secret))
        audit.record(Topic.ACCOUNTS, by, None, f"Created the API token “{name}” for {user}.")
    return token, secret


class BearerAuthentication(TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, None]:
        known = Token.objects.filter(digest=links.digest(key))
        token = known.select_related("user").filter(user__is_active=True).first()
        if token is None:
            raise AuthenticationFailed("This token is not known, or has been revoked.")
        now = timezone.now()
        if token.last_used_at is None or now - token.last_used_at > _USE_NOTED_EVERY:
            known.update(last_used_at=now)
        return token.user, None


class BearerScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = BearerAuthentication
    name = "token"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}
