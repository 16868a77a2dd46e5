import json
from typing import Any

from django import forms
from django.utils.text import capfirst

from annotate.logs.queries import splits_of
from annotate.projects.forms import TypedField
from annotate.projects.models import Project
from annotate.runs import bases
from annotate.runs.models import RUN_NAME_LENGTH, Run, RunSource
from attribution.logs import NAME_LENGTH


def split_choices(project: Project) -> list[tuple[str, str]]:
    return [("", "The whole project"), *((split, split) for split in splits_of(project))]


def basis_choices(project: Project, also: str = "") -> list[tuple[str, str]]:
    offered = bases.offered(project, bases.named(project, also) if also else None)
    return [(basis.key, capfirst(basis.label)) for basis in offered]


class RunForm(forms.Form):
    """For a run that is being brought, or for changing one."""

    name = forms.CharField(max_length=RUN_NAME_LENGTH)
    split = forms.ChoiceField(
        label="It covers",
        required=False,
        help_text="This sets its denominator, and settles names like 7.json.",
    )
    against = forms.ChoiceField(label="Score it against")
    model = forms.CharField(required=False, max_length=NAME_LENGTH)
    method = forms.CharField(required=False, max_length=NAME_LENGTH)
    prompt_version = forms.CharField(required=False, max_length=NAME_LENGTH)
    saw_expected_answer = forms.NullBooleanField(
        label="Did it see the expected answer?",
        widget=forms.Select(choices=[("", "Not known"), ("True", "Yes"), ("False", "No")]),
    )
    settings = TypedField(rows=2, help_text='As JSON, such as {"temperature": 0.7}.')

    def __init__(self, project: Project, data: Any = None, run: Run | None = None) -> None:
        super().__init__(data, initial=_initial(run) if run else None)
        self.fields["split"].choices = split_choices(project)  # type: ignore[attr-defined]
        against = basis_choices(project, run.against if run else "")
        self.fields["against"].choices = against  # type: ignore[attr-defined]
        if run is None:
            self.fields["name"].required = False
            self.fields["name"].help_text = "By default, the name of its file or folder."
        elif run.source == RunSource.BROUGHT:
            del self.fields["split"]
        else:
            self.fields = {name: self.fields[name] for name in ("name", "against")}


def _initial(run: Run) -> dict[str, object]:
    settings = json.dumps(run.settings, ensure_ascii=False) if run.settings else ""
    return forms.model_to_dict(run) | {"settings": settings}


class PoolForm(forms.Form):
    name = forms.CharField(label="Name of the ensemble", max_length=RUN_NAME_LENGTH)
