"""API tokens. Only a hash is stored, so a token is shown once."""

import hashlib
import secrets
from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed

from annotate.accounts.models import Token
from annotate.projects.models import User


def issue_token(user: User) -> str:
    secret = f"rsh_{secrets.token_urlsafe(32)}"
    Token.objects.create(user=user, digest=_digest(secret))
    return secret


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


class BearerAuthentication(TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, None]:
        user = User.objects.filter(tokens__digest=_digest(key), is_active=True).first()
        if user is None:
            raise AuthenticationFailed("This token is not known.")
        return user, None


class BearerScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = BearerAuthentication
    name = "token"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}
