from django import forms
from django.contrib.auth.forms import AuthenticationForm

from annotate.projects.forms import NEW_PASSWORD
from annotate.projects.users import find_user


class SignInForm(AuthenticationForm):
    def clean_username(self) -> str:
        name: str = self.cleaned_data["username"]
        return user.username if (user := find_user(name)) else name


class FirstAdminForm(forms.Form):
    name = forms.CharField(label="Username", widget=forms.TextInput({"autofocus": True}))
    password = forms.CharField(strip=False, widget=NEW_PASSWORD, help_text="At least 8 characters.")
    again = forms.CharField(label="Password again", strip=False, widget=NEW_PASSWORD)

    def clean_again(self) -> None:
        if self.cleaned_data["again"] != self.cleaned_data.get("password"):
            raise forms.ValidationError("The two passwords differ.")
