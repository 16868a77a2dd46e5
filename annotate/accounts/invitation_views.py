from collections.abc import Sequence

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from annotate.accounts import (
    forms,
    guessing,
    identities,
    invitations,
    joining,
    links,
    mail,
    sso_views,
)
from annotate.accounts.invitations import Issued
from annotate.projects.access import Needs, project_page, signed_in
from annotate.projects.forms import refusals_on
from annotate.projects.models import Member
from annotate.refusals import Conflict


@project_page(Needs.ADMIN, "GET POST", when_archived=True)
def invitation_list(request: HttpRequest, member: Member) -> HttpResponse:
    form = forms.InviteForm(request.POST or None)
    if form.is_valid():
        with refusals_on(form):
            issued = invitations.invite(member, **form.cleaned_data)
            made = f"{len(issued)} invitations are" if issued[1:] else "The invitation is"
            messages.success(request, f"{made} made.")
            return _list_page(request, member, forms.InviteForm(), issued)
    return _list_page(request, member, form)


@project_page(Needs.ADMIN, "POST", when_archived=True)
def change_invitation(request: HttpRequest, member: Member, invitation_id: int) -> HttpResponse:
    try:
        if "renew" in request.POST:
            issued = invitations.renew(member, invitation_id)
            messages.success(request, "The invitation is renewed. Its old link no longer works.")
            return _list_page(request, member, forms.InviteForm(), [issued])
        revoked = invitations.revoke(member, invitation_id)
        messages.success(request, f"The invitation for {revoked.label} is revoked.")
    except Conflict as refusal:
        messages.error(request, refusal.message)
    return redirect("invitations", member.project.slug)


def _list_page(
    request: HttpRequest, member: Member, form: forms.InviteForm, issued: Sequence[Issued] = ()
) -> HttpResponse:
    pages = Paginator(invitations.of_project(member.project), 50)
    context = {
        "form": form,
        "page": pages.get_page(request.GET.get("page")),
        "issued": [(each, links.to_show(request, "join", each.secret)) for each in issued],
        "unsent": sum(bool(each.mail_error) for each in issued),
        "mail": mail.is_set_up(),
    }
    return render(request, "accounts/invitations.html", context)


@login_not_required
@require_http_methods(["GET", "HEAD", "POST"])
def join(request: HttpRequest, token: str) -> HttpResponse:
    """Only a POST uses the link up, since mail scanners open every link."""
    if not request.user.is_authenticated:
        return _sign_up(request, token)
    user = signed_in(request)
    if request.method == "POST":
        return redirect(joining.accept(token, user))
    invitation = joining.find(token, user)
    context = {"invitation": invitation, "belongs": joining.belongs(user, invitation.project)}
    return render(request, "accounts/join.html", context)


def _sign_up(request: HttpRequest, token: str) -> HttpResponse:
    invitation = joining.find(token)
    person = sso_views.newcomer(request, invitation)
    form = (
        forms.NameForm(request.POST or None, initial={"name": person.label.partition("@")[0]})
        if person
        else forms.SignUpForm(request.POST or None, initial={"email": invitation.email})
    )
    if form.is_valid():
        with refusals_on(form):
            typed = form.cleaned_data
            user, project = (
                joining.sign_up_through_provider(token, typed["name"], person)
                if person
                else joining.sign_up(token, typed["name"], typed["password"], typed["email"])
            )
            return guessing.let_in(request, user, project.get_absolute_url())
    context = {
        "invitation": invitation,
        "form": form,
        "person": person,
        "provider": identities.provider_name(),
        "token": token,
    }
    return render(request, "accounts/join.html", context)
