from typing import Any

from django import forms

from annotate.launching import catalogue, judges, option_fields, plans
from annotate.launching.models import LARGEST_BUDGET
from annotate.logs.models import Log
from annotate.logs.queries import splits_of
from annotate.projects.models import Project
from annotate.runs import bases
from attribution.methods import METHODS, Method

_FOR_MODELS = ["models", "samples", "temperature", "view", "show_expected_answer"]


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
    """It has every method's options, so that a change of method loses nothing that was typed."""

    name = forms.CharField(widget=forms.TextInput({"dir": "auto"}))
    method = forms.ChoiceField(widget=forms.RadioSelect)
    models = forms.MultipleChoiceField(widget=forms.CheckboxSelectMultiple, required=False)
    weights = forms.ChoiceField(
        label="Tuned judge",
        required=False,
        help_text="It runs on this server. The ticked models, if any, play the evaluators.",
    )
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
    logs = forms.ChoiceField(label="Which logs", choices=list(plans.WHICH.items()), required=False)
    against = forms.ChoiceField(label="Scored against", required=False)
    view = forms.ChoiceField(
        label="The model sees",
        required=False,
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

    def __init__(
        self, project: Project, data: Any = None, log: Log | None = None, method: str = ""
    ) -> None:
        # Of several, none is ticked: a second tick would make an ensemble at twice the cost.
        models = catalogue.offered()
        usable = [name for name, each in METHODS.items() if models or not each.needs_model]
        initial = {
            "method": method if method in usable else next(iter(usable), ""),
            "models": models if len(models) == 1 else [],
        }
        super().__init__(data and data.copy(), initial=initial)
        self.log = log
        if log:
            self.fields["name"].required = False
            self.fields["name"].help_text = "By default, the method’s and the log’s."
        self._options = {name: self._add_options(each) for name, each in METHODS.items()}
        offered = bases.offered(project)
        choices = {
            "method": [(name, name) for name in METHODS],
            "models": [(name, name) for name in catalogue.offered()],
            "weights": [("", "None"), *((name, name) for name in judges.offered())],
            "split": [("", "The whole project"), *((name, name) for name in splits_of(project))],
            "against": [(each.key, each.label[0].upper() + each.label[1:]) for each in offered],
        }
        for name, options in choices.items():
            self.fields[name].choices = options  # type: ignore[attr-defined]

    def _add_options(self, method: Method) -> dict[str, str]:
        names = {}
        for option, field in option_fields.fields_of(method).items():
            name = names[option] = option_fields.field_name(method.name, option)
            self.fields[name] = field
            # Only a form that had the boxes can mean "off" by leaving one out.
            if self.is_bound and "with_options" not in self.data and name not in self.data:
                self.data[name] = str(field.initial)  # type: ignore[index]
        return names

    def options_of(self, method: Method) -> list[forms.BoundField]:
        tuning = ["weights"] if method.name == judges.TUNABLE and judges.offered() else []
        return [self[name] for name in (*self._options[method.name].values(), *tuning)]

    def clean(self) -> None:
        """What is hidden for the chosen method cannot be mended, so it is no part of the wish."""
        if method := METHODS.get(self.cleaned_data.get("method", "")):
            others = (each for name, each in self._options.items() if name != method.name)
            hidden = [name for each in others for name in each.values()]
            hidden += [] if method.takes_model else _FOR_MODELS
            hidden += [] if method.name == judges.TUNABLE else ["weights"]
            for name in hidden:
                self.errors.pop(name, None)
                self.cleaned_data.pop(name, None)

    def wish(self) -> plans.Wish:
        given = {name: each for name, each in self.cleaned_data.items() if each not in (None, "")}
        own = self._options[given["method"]]
        options = {option: given[name] for option, name in own.items() if name in given}
        only = [self.log.pk] if self.log else []
        return plans.Wish.model_validate(given | {"options": options, "only": only})
