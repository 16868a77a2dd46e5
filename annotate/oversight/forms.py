from typing import Any

from django import forms
from django.http import QueryDict

from annotate.projects.forms import Flag, TypedField
from annotate.refusals import Invalid


class _Query(forms.Form):
    """The query of an address, on a page and in the API alike."""

    @classmethod
    def parse(cls, query: QueryDict) -> dict[str, Any]:
        form = cls(query)
        for name, causes in form.errors.items():
            raise Invalid(name, f"{name}: {causes[0]}")
        return form.cleaned_data


class AnnotationFilter(_Query):
    member = forms.IntegerField(required=False)
    log = forms.CharField(required=False)
    hasty = Flag(required=False)


class Days(_Query):
    since = forms.DateField(required=False, input_formats=["%Y-%m-%d"])
    until = forms.DateField(required=False, input_formats=["%Y-%m-%d"])


class TimesheetFilter(Days):
    member = forms.IntegerField(required=False)


class ReturnForm(forms.Form):
    comment = TypedField(
        label="What should they look at again?",
        rows=4,
        required=True,
        help_text="The author will read this, and is still blind. Do not pass on what anyone else "
        "marked, or what a reference says.",
    )
