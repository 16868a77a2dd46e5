from django.contrib.auth import login
from django.contrib.auth import views as auth_views
from django.contrib.auth.decorators import login_not_required
from django.contrib.messages.views import SuccessMessageMixin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.views.decorators.http import require_http_methods

from annotate.accounts import first_admin, forms
from annotate.projects.forms import refusals_on


class SignIn(auth_views.LoginView):
    template_name = "accounts/login.html"
    form_class = forms.SignInForm


class ChangePassword(SuccessMessageMixin, auth_views.PasswordChangeView):  # type: ignore[type-arg]
    template_name = "accounts/password.html"
    success_url = reverse_lazy("projects")
    success_message = "Your password is changed."


@login_not_required
@require_http_methods(["GET", "POST"])
def set_up(request: HttpRequest, token: str) -> HttpResponse:
    first_admin.require_setup_token(token)
    form = forms.FirstAdminForm(request.POST or None)
    if form.is_valid():
        with refusals_on(form):
            name, password = form.cleaned_data["name"], form.cleaned_data["password"]
            login(request, first_admin.create_first_admin(token, name, password))
            return redirect("projects")
    return render(request, "accounts/first_admin.html", {"form": form})
