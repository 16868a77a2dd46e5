from django import forms

from annotate.logs.queries import STATES


class LogFilter(forms.Form):
    q = forms.CharField(required=False, max_length=500)
    split = forms.CharField(required=False, strip=False)
    state = forms.ChoiceField(required=False, choices=list(STATES.items()))


class ImportChoices(forms.Form):
    only_failed = forms.BooleanField(required=False)
    mask_credentials = forms.BooleanField(required=False)
