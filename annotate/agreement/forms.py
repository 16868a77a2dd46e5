from typing import Any

from django import forms
from django.http import QueryDict

from annotate.refusals import Invalid
from attribution.agreement import Filters
from attribution.logs import NAME_LENGTH


def _name() -> forms.CharField:
    return forms.CharField(required=False, strip=False, empty_value=None, max_length=NAME_LENGTH)


class _FilterForm(forms.Form):
    split, agent, category = _name(), _name(), _name()
    min_steps = forms.IntegerField(required=False, min_value=1, max_value=10**9)
    max_steps = forms.IntegerField(required=False, min_value=1, max_value=10**9)
    min_annotators = forms.IntegerField(required=False, min_value=1, max_value=1000)

    def clean(self) -> dict[str, Any]:
        least, most = self.cleaned_data.get("min_steps"), self.cleaned_data.get("max_steps")
        if least and most and least > most:
            self.add_error("max_steps", "The longest length must not be below the shortest.")
        return self.cleaned_data


def filters_in(query: QueryDict) -> Filters:
    """The filters in the address of a page or an API route. An empty one is no filter."""
    form = _FilterForm(query)
    for field, errors in form.errors.items():
        raise Invalid(field, f"{field}: {errors[0]}")
    return Filters(**form.cleaned_data)
