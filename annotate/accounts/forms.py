from typing import Any

from django import forms
from django.contrib.auth.forms import AuthenticationForm, PasswordChangeForm
from django.http import HttpRequest

from annotate.accounts import guessing, invitations, mail
from annotate.projects.forms import NEW_PASSWORD, TypedField
from annotate.projects.models import Role, User
from annotate.projects.users import find_user


class SignInForm(AuthenticationForm):
    request: HttpRequest

    def clean_username(self) -> str:
        name: str = self.cleaned_data["username"]
        return user.username if (user := find_user(name)) else name

    def clean(self) -> dict[str, Any]:
        if self.errors:
            return self.cleaned_data
        with guessing.signing_in(self.request, self.cleaned_data["username"]):
            return super().clean()


class ChangePasswordForm(PasswordChangeForm):
    user: User

    def clean_old_password(self) -> str:
        with guessing.confirming(self.user):
            return super().clean_old_password()


class NameForm(forms.Form):
    name = forms.CharField(
        label="Username", widget=forms.TextInput({"autofocus": True, "autocomplete": "username"})
    )


class NewPasswordForm(forms.Form):
    password = forms.CharField(strip=False, widget=NEW_PASSWORD, help_text="At least 8 characters.")
    again = forms.CharField(label="Password again", strip=False, widget=NEW_PASSWORD)

    def clean_again(self) -> None:
        if self.cleaned_data["again"] != self.cleaned_data.get("password"):
            raise forms.ValidationError("The two passwords differ.")


class FirstAdminForm(NameForm, NewPasswordForm):
    field_order = ["name"]


class SignUpForm(NameForm, NewPasswordForm):
    field_order = ["name"]

    email = forms.CharField(
        label="Email address",
        required=False,
        widget=forms.EmailInput,
        help_text="Optional. It is used only to reset your password.",
    )


class ForgottenForm(forms.Form):
    name = forms.CharField(
        label="Username or email address", widget=forms.TextInput({"autofocus": True})
    )


class EmailForm(forms.Form):
    email = forms.CharField(label="Email address", required=False, widget=forms.EmailInput)
    password = forms.CharField(
        label="Your password",
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )


class TokenForm(forms.Form):
    name = forms.CharField(
        label="Name of a new token",
        max_length=100,
        widget=forms.TextInput({"autocomplete": "off", "placeholder": "Such as: laptop notebook"}),
    )


class InviteForm(forms.Form):
    emails = TypedField(
        label="Email addresses", rows=4, help_text="One a line, or with commas. Each gets a link."
    )
    label = forms.CharField(
        label="Or a label",
        required=False,
        max_length=150,
        help_text="Whom the link is for, if you have no address.",
    )
    role = forms.ChoiceField(choices=Role.choices, initial=Role.ANNOTATOR)
    screened = forms.BooleanField(label="Waive screening, so that they can label", required=False)
    days = forms.IntegerField(
        label="Days until it expires",
        min_value=1,
        max_value=invitations.MOST_DAYS,
        initial=invitations.DEFAULT_DAYS,
    )

    def clean_emails(self) -> list[str]:
        return mail.pasted_addresses(self.cleaned_data["emails"])
