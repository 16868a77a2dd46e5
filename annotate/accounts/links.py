"""Secrets that let their holder in, and the addresses that carry them."""

import hashlib
import secrets

from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse


def new_secret() -> str:
    return secrets.token_urlsafe(32)


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def to_mail(route: str, *args: str) -> str:
    """Never from a request, whose Host header a stranger can choose."""
    return f"{settings.PUBLIC_URL}{reverse(route, args=args)}"


def to_show(request: HttpRequest, route: str, *args: str) -> str:
    """For the reply to this request only."""
    return request.build_absolute_uri(to_mail(route, *args))
