from typing import Any

from django import forms

from annotate.projects.forms import TypedField
from attribution.about import Partitioning
from attribution.datasets import FORMATS

_DEFAULT = Partitioning()


def _least() -> forms.IntegerField:
    return forms.IntegerField(required=False, min_value=1, max_value=1000)


def _share(name: str) -> forms.IntegerField:
    initial = getattr(_DEFAULT, name)
    return forms.IntegerField(
        label=f"{name.title()}, %", min_value=0, max_value=100, initial=initial
    )


class Selection(forms.Form):
    min_annotators = _least()


class ExportForm(Selection):
    format = forms.ChoiceField(choices=[(name, name) for name in FORMATS], required=False)
    confirmed = forms.BooleanField(required=False)


class CreditsForm(forms.Form):
    title = forms.CharField()
    creator = forms.CharField(required=False, help_text="The people or the group to credit.")
    licence = forms.CharField(
        required=False,
        widget=forms.TextInput({"list": "licences"}),
        help_text="An SPDX identifier such as CC-BY-4.0, or a link to the licence. Check that "
        "it is yours to give: a dataset holds the logs as well as the labels.",
    )
    url = forms.CharField(label="URL", required=False, help_text="Where the dataset will live.")
    description = TypedField(rows=4)
    citation = TypedField(rows=4, help_text="Leave it empty to have one made, in BibTeX.")


class ReleaseForm(forms.Form):
    name = forms.CharField(
        help_text="Such as 1.0.0, as Croissant prefers. It cannot be changed or used again."
    )
    notes = TypedField(help_text="What is new. Whoever has a shared link reads this too.")
    divide = forms.BooleanField(label="Divide it into train, dev and test", required=False)
    train, dev, test = _share("train"), _share("dev"), _share("test")
    seed = forms.IntegerField(min_value=0, max_value=10**9, initial=_DEFAULT.seed)

    def options(self) -> dict[str, Any]:
        asked = self.cleaned_data
        partitioning = Partitioning.model_validate(asked) if asked["divide"] else None
        return {"name": asked["name"], "notes": asked["notes"], "partitioning": partitioning}


class LinkForm(forms.Form):
    label = forms.CharField(label="Whom it is for")
