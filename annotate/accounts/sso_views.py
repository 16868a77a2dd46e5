"""Single sign-on: to sign in, to accept an invitation, or to connect one's account."""

import time

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_GET, require_POST

from annotate.accounts import guessing, identities, joining, links
from annotate.accounts.identities import Person
from annotate.accounts.models import Invitation
from annotate.projects.access import signed_in
from annotate.refusals import Forbidden, NotFound, Refusal

_NEWCOMER = "sso_newcomer"
_INVITATION = "sso_invitation"
_SECONDS = 600


@login_not_required
@require_POST
def sign_in(request: HttpRequest) -> HttpResponse:
    if secret := request.POST.get("invitation"):
        response = _leave(request, invitation=joining.find(secret).digest)
        # In a cookie, because the session is in the database, where no link may be kept.
        response.set_cookie(
            _INVITATION,
            secret,
            max_age=_SECONDS,
            path=reverse("sso-callback"),
            secure=request.is_secure(),
            httponly=True,
            samesite="Lax",
        )
        return response
    to = request.POST.get("next", "")
    if not (to.startswith("/") and url_has_allowed_host_and_scheme(to, None)):
        to = reverse("projects")
    return _leave(request, next=to)


@require_POST
def connect(request: HttpRequest) -> HttpResponse:
    return _leave(request, connect=request.user.pk)


@require_POST
def disconnect(request: HttpRequest) -> HttpResponse:
    identities.disconnect(signed_in(request))
    messages.success(request, "Single sign-on is disconnected.")
    return redirect("account")


@login_not_required
@require_GET
def callback(request: HttpRequest) -> HttpResponse:
    _require_on()
    from annotate.accounts import oidc

    try:
        person, purpose = oidc.finish(request)
        if "connect" in purpose:
            return _connect(request, person, purpose["connect"])
        if "invitation" in purpose:
            return _invited(request, person, purpose["invitation"])
        if user := identities.user_of(person):
            return guessing.let_in(request, user, purpose["next"])
        raise Forbidden(
            f"No account here is connected to {person.label}. If you have an invitation, open its "
            "link. If you have an account, sign in with its password and connect it on your "
            "account page."
        )
    except Refusal as refusal:
        return _failed(request, refusal)


def newcomer(request: HttpRequest, invitation: Invitation) -> Person | None:
    """Who has just come back from the provider with this invitation, and has no account yet."""
    kept = request.session.get(_NEWCOMER)
    if kept and kept["invitation"] == invitation.digest and time.time() < kept["until"]:
        return Person(*kept["person"])
    return None


def _require_on() -> None:
    if not identities.provider_name():
        raise NotFound("Single sign-on is not set up here.")


def _leave(request: HttpRequest, **purpose: object) -> HttpResponse:
    _require_on()
    from annotate.accounts import oidc

    try:
        address = oidc.begin(request, purpose)
    except Refusal as refusal:
        return _failed(request, refusal)
    # Not a redirect: Chromium holds every hop after a form to our form-action policy, and a
    # provider may pass the browser on to hosts that we cannot know.
    context = {"address": address, "provider": identities.provider_name()}
    response = render(request, "accounts/sso_leaving.html", context)
    response["Refresh"] = f"0; url={address}"
    return response


def _connect(request: HttpRequest, person: Person, user_id: int) -> HttpResponse:
    if request.user.pk != user_id:
        raise Forbidden("You were signed out on the way. Sign in, and connect again.")
    identities.connect(signed_in(request), person)
    messages.success(request, f"You can now sign in as {person.label}.")
    return redirect("account")


def _invited(request: HttpRequest, person: Person, digest: str) -> HttpResponse:
    secret = request.COOKIES.get(_INVITATION, "")
    if links.digest(secret) != digest:
        raise Refusal("This sign-in is out of date. Start again.")
    if user := identities.user_of(person):
        return guessing.let_in(request, user, joining.accept(secret, user).get_absolute_url())
    invitation = joining.find(secret)
    request.session.cycle_key()  # the session now vouches for someone
    request.session[_NEWCOMER] = {
        "invitation": invitation.digest,
        "person": person,
        "until": time.time() + _SECONDS,
    }
    return redirect("join", secret)


def _failed(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    context = {"text": refusal.message}
    return render(request, "accounts/sso_failed.html", context, status=refusal.status)
