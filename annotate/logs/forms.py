from django import forms

from annotate.logs.queries import STATES


class LogFilter(forms.Form):
    q = forms.CharField(required=False, max_length=500)
    split = forms.CharField(required=False, strip=False)
    state = forms.ChoiceField(required=False, choices=list(STATES.items()))
