"""How often a password may be guessed.

A browser that has signed in before has a count of its own. So a stranger who uses up the tries
for a name, or for an address that everyone shares, does not lock the owner out.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.conf import settings
from django.contrib.auth import login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from annotate.accounts import attempts, links
from annotate.accounts.attempts import Limit
from annotate.projects.models import User
from annotate.projects.users import find_user

_REMEMBERED = timedelta(days=365)


@contextmanager
def signing_in(request: HttpRequest, name: str) -> Iterator[None]:
    """Check the password inside, and raise if it is wrong."""
    user = find_user(name)
    if user and (browser := _known_browser(request, user)):
        limits = [Limit(f"browser {browser}", most=5, minutes=5)]
    else:
        name, address = attempts.folded(name), attempts.address_of(request)
        limits = [
            Limit(f"pair {address} {name}", most=5, minutes=5),
            Limit(f"name {name}", most=20, minutes=15),
            Limit(f"address {address}", most=100, minutes=15),
        ]
    spent = attempts.spend(*limits)
    yield
    attempts.refund(spent)
    attempts.forget(limits[0])


@contextmanager
def confirming(user: User) -> Iterator[None]:
    """The same, for someone signed in who is asked for their password again."""
    limit = Limit(f"confirming {user.pk}", most=5, minutes=5)
    attempts.spend(limit)
    yield
    attempts.forget(limit)


def let_in(request: HttpRequest, user: User, to: str) -> HttpResponse:
    login(request, user)
    return remember_browser(redirect(to), user)


def remember_browser(response: HttpResponse, user: User) -> HttpResponse:
    response.set_signed_cookie(
        f"known_{user.pk}",
        links.new_secret(),
        salt=user.get_session_auth_hash(),  # a new password forgets every other browser
        max_age=_REMEMBERED,
        path="/accounts/",
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
    return response


def _known_browser(request: HttpRequest, user: User) -> str | None:
    return request.get_signed_cookie(
        f"known_{user.pk}", None, salt=user.get_session_auth_hash(), max_age=_REMEMBERED
    )
