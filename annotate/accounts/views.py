"""Signing in with a password, and one's own account."""

from typing import Any

from django.contrib import messages
from django.contrib.auth import views as auth_views
from django.contrib.auth.decorators import login_not_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.views.decorators.http import require_http_methods, require_POST

from annotate.accounts import first_admin, forms, guessing, identities, mail, resets, tokens
from annotate.accounts.attempts import TooManyAttempts
from annotate.projects import audit
from annotate.projects.access import signed_in
from annotate.projects.forms import refusals_on
from annotate.projects.models import Topic


class SignIn(auth_views.LoginView):
    template_name = "accounts/login.html"
    form_class = forms.SignInForm

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(provider=identities.provider_name(), **kwargs)

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        try:
            return super().post(request, *args, **kwargs)
        except TooManyAttempts as refusal:
            form = forms.SignInForm(request, initial={"username": request.POST["username"]})
            return self.render_to_response(
                self.get_context_data(form=form, refusal=refusal.message),
                status=refusal.status,
                headers={"Retry-After": refusal.seconds},
            )

    def form_valid(self, form: Any) -> HttpResponse:
        return guessing.remember_browser(super().form_valid(form), form.get_user())


class ChangePassword(auth_views.PasswordChangeView):
    template_name = "accounts/password.html"
    form_class = forms.ChangePasswordForm
    success_url = reverse_lazy("account")

    def form_valid(self, form: Any) -> HttpResponse:
        with transaction.atomic():
            response = super().form_valid(form)
            audit.record(Topic.ACCOUNTS, form.user, None, "Changed their password.")
        messages.success(self.request, "Your password is changed.")
        return guessing.remember_browser(response, form.user)


@login_not_required
@require_http_methods(["GET", "POST"])
def set_up(request: HttpRequest, token: str) -> HttpResponse:
    first_admin.require_setup_token(token)
    form = forms.FirstAdminForm(request.POST or None)
    if form.is_valid():
        with refusals_on(form):
            name, password = form.cleaned_data["name"], form.cleaned_data["password"]
            user = first_admin.create_first_admin(token, name, password)
            return guessing.let_in(request, user, "projects")
    return render(request, "accounts/first_admin.html", {"form": form})


@require_http_methods(["GET", "POST"])
def account(request: HttpRequest) -> HttpResponse:
    form = forms.EmailForm(request.POST or None, initial={"email": signed_in(request).email})
    if form.is_valid():
        with refusals_on(form):
            resets.set_email(signed_in(request), **form.cleaned_data)
            messages.success(request, "Your email address is saved.")
            return redirect("account")
    return _account_page(request, email_form=form)


@require_POST
def new_token(request: HttpRequest) -> HttpResponse:
    form = forms.TokenForm(request.POST)
    if form.is_valid():
        with refusals_on(form):
            token, secret = tokens.create_token(signed_in(request), form.cleaned_data["name"])
            return _account_page(request, created=token, secret=secret)
    return _account_page(request, token_form=form)


@require_POST
def revoke_token(request: HttpRequest, token_id: int) -> HttpResponse:
    token = tokens.revoke_token(signed_in(request), token_id)
    messages.success(request, f"The token “{token.name}” is revoked.")
    return redirect("account")


def _account_page(request: HttpRequest, **shown: Any) -> HttpResponse:
    user = signed_in(request)
    context = {
        "email_form": forms.EmailForm(initial={"email": user.email}),
        "token_form": forms.TokenForm(),
        "tokens": user.tokens.all(),
        "mail": mail.is_set_up(),
        "provider": identities.provider_name(),
        "identity": identities.of_user(user),
    }
    return render(request, "accounts/account.html", context | shown)
