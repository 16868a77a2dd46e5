from django import forms

from annotate.tracing.models import TraceState


class SendingTokenForm(forms.Form):
    name = forms.CharField(
        label="Name of a new token",
        max_length=100,
        widget=forms.TextInput({"autocomplete": "off", "placeholder": "Such as: staging agents"}),
    )


class TraceFilter(forms.Form):
    state = forms.ChoiceField(choices=TraceState.choices, required=False)
