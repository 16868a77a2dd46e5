from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from annotate.accounts import attempts, forms, guessing, identities, links, mail, resets
from annotate.projects.access import Needs, project_page
from annotate.projects.forms import refusals_on
from annotate.projects.models import Member
from annotate.projects.queries import member_of


@login_not_required
@require_http_methods(["GET", "POST"])
def forgotten(request: HttpRequest) -> HttpResponse:
    form = forms.ForgottenForm(request.POST or None)
    if form.is_valid():
        with refusals_on(form):
            resets.ask(form.cleaned_data["name"], attempts.address_of(request))
            messages.success(
                request,
                "If that account exists and has an email address, a link is on its way. "
                "It works for an hour. If none comes, ask your project’s admin for one.",
            )
            return redirect("login")
    return render(request, "accounts/forgotten.html", {"form": form, "mail": mail.is_set_up()})


@login_not_required
@require_http_methods(["GET", "HEAD", "POST"])
def reset(request: HttpRequest, token: str) -> HttpResponse:
    owner = resets.find(token).user
    form = forms.NewPasswordForm(request.POST or None)
    if form.is_valid():
        with refusals_on(form):
            user = resets.reset(token, form.cleaned_data["password"])
            response = guessing.let_in(request, user, "projects")
            messages.success(request, "Your password is changed, and you are signed in.")
            if user.email:  # whoever else had the account may have changed it
                messages.info(request, f"Reset links go to {user.email}. See Account to change it.")
            return response
    context = {"form": form, "owner": owner, "identity": identities.of_user(owner)}
    return render(request, "accounts/reset.html", context)


@project_page(Needs.ADMIN, "POST", when_archived=True)
def issue_link(request: HttpRequest, member: Member, member_id: int) -> HttpResponse:
    other = member_of(member.project, member_id)
    secret, expires_at = resets.issue(member, other)
    link = links.to_show(request, "reset", secret)
    context = {"other": other, "link": link, "expires_at": expires_at}
    return render(request, "accounts/reset_link.html", context)
