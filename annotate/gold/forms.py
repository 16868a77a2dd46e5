from django import forms
from django.http import QueryDict

from annotate.gold.queue import STATES, TO_REVIEW
from annotate.projects.forms import Flag, cleaned


class QueueFilter(forms.Form):
    """The query of an address, on a page and in the API alike."""

    state = forms.ChoiceField(choices=list(STATES.items()), required=False)
    incomplete = Flag(required=False)

    @classmethod
    def parse(cls, query: QueryDict) -> tuple[str, bool]:
        fields = cleaned(cls(query))
        return fields["state"] or TO_REVIEW, fields["incomplete"]
