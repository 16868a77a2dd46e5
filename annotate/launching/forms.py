from typing import Any

from django import forms

from annotate.launching import catalogue, plans
from annotate.launching.models import LARGEST_BUDGET
from annotate.logs.queries import splits_of
from annotate.projects.models import Project
from annotate.runs import bases
from attribution.methods import METHODS


class Amount(forms.IntegerField):
    """A large number, written with commas, since a nought too many costs money."""

    def __init__(self, **options: Any) -> None:
        widget = forms.TextInput({"inputmode": "numeric", "autocomplete": "off"})
        super().__init__(min_value=1, max_value=LARGEST_BUDGET, widget=widget, **options)

    def prepare_value(self, value: Any) -> Any:
        return f"{value:,}" if isinstance(value, int) else value

    def to_python(self, value: Any) -> int | None:
        return super().to_python("".join((value or "").replace(",", "").split()))


class BudgetForm(forms.Form):
    budget_tokens = Amount(label="Budget in tokens")
    budget_calls = Amount(label="Budget in calls", required=False, help_text="Optional.")


class WishForm(forms.Form):
    name = forms.CharField(widget=forms.TextInput({"dir": "auto"}))
    method = forms.ChoiceField(widget=forms.RadioSelect, initial=next(iter(METHODS)))
    models = forms.MultipleChoiceField(widget=forms.CheckboxSelectMultiple, required=False)
    samples = forms.IntegerField(
        required=False,
        min_value=1,
        max_value=plans.MOST_SAMPLES,
        help_text="For each log and model. Empty for the method’s default.",
    )
    temperature = forms.FloatField(
        required=False,
        min_value=0,
        max_value=2,
        help_text="Sent only when set, since some models refuse it.",
    )
    split = forms.ChoiceField(required=False)
    logs = forms.ChoiceField(label="Which logs", choices=list(plans.WHICH.items()))
    against = forms.ChoiceField(label="Scored against")
    view = forms.ChoiceField(
        label="The model sees",
        choices=[
            ("full", "Full steps, with inputs and tool calls"),
            ("outputs", "Outputs only"),
        ],
    )
    show_expected_answer = forms.BooleanField(
        label="Show it the expected answer",
        required=False,
        help_text="That makes the task easier, so the run’s numbers are marked.",
    )

    def __init__(self, project: Project, data: Any = None) -> None:
        # Of several, none is ticked: a second tick would make an ensemble at twice the cost.
        models = catalogue.offered()
        super().__init__(data, initial={"models": models if len(models) == 1 else []})
        offered = bases.offered(project)
        choices = {
            "method": [(name, name) for name in METHODS],
            "models": [(name, name) for name in catalogue.offered()],
            "split": [("", "The whole project"), *((name, name) for name in splits_of(project))],
            "against": [(each.key, each.label[0].upper() + each.label[1:]) for each in offered],
        }
        for name, options in choices.items():
            self.fields[name].choices = options  # type: ignore[attr-defined]

    def wish(self) -> plans.Wish:
        return plans.Wish.model_validate(self.cleaned_data)
