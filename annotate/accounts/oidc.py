"""OpenID Connect, spoken by django-allauth. Import this only when single sign-on is on.

allauth does discovery, state, PKCE and the tokens. It is stopped before its own sign-in and
sign-up, and none of its routes is served.
"""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialApp
from allauth.socialaccount.providers.base import AuthError
from allauth.socialaccount.providers.oauth2.views import OAuth2CallbackView
from allauth.socialaccount.providers.openid_connect.provider import OpenIDConnectProvider
from allauth.socialaccount.providers.openid_connect.views import OpenIDConnectOAuth2Adapter
from django.conf import settings
from django.http import HttpRequest

from annotate.accounts import links
from annotate.accounts.identities import Person
from annotate.refusals import Refusal
from attribution.formats import clean_text

_ID = "oidc"
_FAILED = (
    "The sign-in provider did not answer properly, so nothing was changed. Try again. "
    "If this keeps happening, the operator will find the cause in the server’s log."
)

logger = logging.getLogger(__name__)


class _Protocol(OpenIDConnectOAuth2Adapter):  # type: ignore[misc]
    def get_provider(self) -> "_Provider":
        app = SocialApp(
            provider=_Provider.id,
            provider_id=_ID,
            client_id=settings.OIDC_CLIENT_ID,
            secret=settings.OIDC_CLIENT_SECRET,
            settings={
                "server_url": settings.OIDC_ISSUER,
                "oauth_pkce_enabled": True,
                "token_auth_method": settings.OIDC_AUTH_METHOD,
            },
        )
        return _Provider(self.request, app)

    def get_callback_url(self, request: HttpRequest, app: Any) -> str:
        return links.to_show(request, "sso-callback")


class _Provider(OpenIDConnectProvider):  # type: ignore[misc]
    oauth2_adapter_class = _Protocol


class _Vouched(Exception):
    """Carries what the provider said out of allauth's view."""


class Outcomes(DefaultSocialAccountAdapter):  # type: ignore[misc]
    def pre_social_login(self, request: HttpRequest, sociallogin: Any) -> None:
        raise _Vouched(sociallogin.account.extra_data, sociallogin.state["data"])

    def on_authentication_error(
        self, request: HttpRequest, provider: Any, error: str, exception: Any, extra_context: Any
    ) -> None:
        if "state" not in extra_context:
            raise Refusal("This sign-in is out of date, or began in another browser. Start again.")
        if error == AuthError.CANCELLED:
            raise Refusal("The sign-in was cancelled or denied, so nothing was changed.")
        logger.warning("Single sign-on failed: %r", exception or request.GET.get("error"))
        raise Refusal(_FAILED)


def begin(request: HttpRequest, purpose: dict[str, Any]) -> str:
    """The address at the provider to send the browser to."""
    with _talking():
        provider = _Protocol(request, _ID).get_provider()
        return str(provider.redirect(request, "login", data=purpose).url)


def finish(request: HttpRequest) -> tuple[Person, dict[str, Any]]:
    """Who came back, and the purpose that `begin` was given."""
    with _talking():
        try:
            OAuth2CallbackView.adapter_view(_Protocol(request, _ID))(request)
        except _Vouched as vouched:
            claims, purpose = vouched.args
            return _person(claims["id_token"], claims["userinfo"]), purpose
    raise Refusal(_FAILED)


def _person(token: dict[str, Any], profile: dict[str, Any]) -> Person:
    # OpenID Connect Core 5.3.2 asks for this check, which allauth leaves out.
    if token["sub"] != profile["sub"]:
        raise ValueError("The profile is not that of the ID token's subject.")
    label = profile.get("preferred_username") or profile.get("email") or token["sub"]
    return Person(str(token["sub"]), clean_text(str(label)))


@contextmanager
def _talking() -> Iterator[None]:
    """allauth lets a failed discovery and a malformed reply escape."""
    try:
        yield
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        logger.warning("Single sign-on failed: %r", error)
        raise Refusal(_FAILED) from None
