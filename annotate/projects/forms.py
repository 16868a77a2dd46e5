from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.conf import settings

from annotate.projects.models import Project, ProjectState, Role
from annotate.projects.presets import DEFAULT_PRESET, PRESETS, CategoryText
from annotate.projects.queries import offered_categories
from annotate.refusals import Conflict, Invalid, Refusal
from attribution.formats import clean_text

_TRUE = ("true", "1", "on")

NEW_PASSWORD = forms.PasswordInput({"autocomplete": "new-password"})
_PRESET_CHOICES = [(key, preset.label) for key, preset in PRESETS.items()]
_SEPARATOR = " | "


@contextmanager
def refusals_on(form: forms.BaseForm) -> Iterator[None]:
    """Show a service's refusal beside its field, with everything that was typed."""
    try:
        yield
    except Invalid as refusal:
        form.add_error(refusal.field if refusal.field in form.fields else None, refusal.message)
    except Conflict as refusal:
        form.add_error(None, refusal.message)


def complaints(form: forms.BaseForm) -> str:
    return " ".join(f"{name}: {causes[0]}" for name, causes in form.errors.items())


def cleaned(form: forms.BaseForm) -> dict[str, Any]:
    """For a form that holds nothing typed at length, and so need not be shown again."""
    if not form.is_valid():
        raise Refusal(complaints(form))
    return form.cleaned_data


class _AsSent(forms.CheckboxInput):
    def value_from_datadict(self, data: Any, files: Any, name: str) -> Any:
        return data.get(name, False)


class Flag(forms.BooleanField):
    """For the query of an address. A plain checkbox would take "0" and "no" for true."""

    widget = _AsSent(check_test=lambda value: str(value).lower() in _TRUE)

    def to_python(self, value: Any) -> bool:
        if (word := str(value or "").lower()) not in (*_TRUE, "", "false", "0"):
            raise forms.ValidationError("Give true or false.")
        return word in _TRUE


class TypedField(forms.CharField):
    """Text that a person typed. It has no maxlength, which would cut a paste without a word."""

    def __init__(self, *, rows: int = 3, required: bool = False, **options: Any) -> None:
        widget = forms.Textarea({"rows": rows, "dir": "auto"})
        super().__init__(widget=widget, required=required, strip=False, **options)

    def to_python(self, value: Any) -> str:
        text = clean_text(super().to_python(value) or "").replace("\r\n", "\n")
        if len(text) > (most := settings.LIMITS.text_chars):
            raise forms.ValidationError(f"At most {most:,} characters; this has {len(text):,}.")
        return text


class NewProjectForm(forms.Form):
    name = forms.CharField(max_length=60, widget=forms.TextInput({"autofocus": True}))
    preset = forms.ChoiceField(
        label="Failure categories",
        choices=_PRESET_CHOICES,
        initial=DEFAULT_PRESET,
        help_text="You can edit them afterwards.",
    )


class SettingsForm(forms.Form):
    name = forms.CharField(max_length=120)
    annotators_per_log = forms.IntegerField(
        min_value=1,
        max_value=50,
        help_text="A log is complete when this many people have submitted it.",
    )
    show_expected_answer = forms.BooleanField(
        label="Annotators see the expected answer", required=False
    )
    guidelines = TypedField(
        rows=10, help_text="In Markdown. Annotators can open them beside any log."
    )
    categories = forms.CharField(
        required=False,
        widget=forms.Textarea({"rows": 10}),
        help_text="One a line, as “Name | description”. Existing marks keep the name that they "
        "were given, whatever you change here.",
    )
    preset = forms.ChoiceField(
        label="Add a published set of categories",
        required=False,
        choices=[("", "None"), *(choice for choice in _PRESET_CHOICES if choice[0] != "none")],
    )
    guidelines_note = TypedField(
        label="What changed, and why",
        rows=2,
        help_text="A change to the guidelines or categories makes a new version. Annotators are "
        "shown the difference, with this note, before their next log.",
    )

    @staticmethod
    def initial_for(project: Project) -> dict[str, Any]:
        lines = (
            _SEPARATOR.join(filter(None, (category.name, category.description)))
            for category in offered_categories(project)
        )
        return {**forms.model_to_dict(project), "categories": "\n".join(lines)}

    def changes(self) -> dict[str, Any]:
        changes = dict(self.cleaned_data)
        lines = (line.partition(_SEPARATOR) for line in changes["categories"].split("\n"))
        listed = [
            CategoryText(name.strip(), text.strip()) for name, _, text in lines if name.strip()
        ]
        names = {category.name.casefold() for category in listed}
        preset = PRESETS[changes.pop("preset") or "none"].texts()
        added = [category for category in preset if category.name.casefold() not in names]
        return changes | {"categories": listed + added}


class StateForm(forms.Form):
    state = forms.ChoiceField(choices=ProjectState.choices)
    back = forms.ChoiceField(choices=[("assignment", "")], required=False)


class DeleteForm(forms.Form):
    name = forms.CharField(
        label="Type the project’s name", widget=forms.TextInput({"autocomplete": "off"})
    )


class MemberChangeForm(forms.Form):
    """Each card of a member's page sends only its own fields."""

    role = forms.ChoiceField(choices=Role.choices, required=False)
    cap = forms.IntegerField(required=False, min_value=1, max_value=10**6)
    screened = forms.NullBooleanField()
    suspended = forms.NullBooleanField()
    removed = forms.NullBooleanField()
    reason = TypedField()

    def changes(self) -> dict[str, Any]:
        changes = self.cleaned_data | {"role": self.cleaned_data["role"] or None}
        return changes | {"cap": changes["cap"] or 0} if "cap" in self.data else changes


class NewMemberForm(forms.Form):
    name = forms.CharField(label="Username", widget=forms.TextInput({"autocomplete": "off"}))
    password = forms.CharField(
        label="First password",
        required=False,
        strip=False,
        widget=NEW_PASSWORD,
        help_text="Only for someone who has no account yet. They can change it once signed in.",
    )
    role = forms.ChoiceField(choices=Role.choices, initial=Role.ANNOTATOR)
    screened = forms.BooleanField(label="Waive screening, so that they can label", required=False)
