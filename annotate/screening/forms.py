from typing import Any

from django import forms

from annotate.projects.forms import TypedField
from annotate.screening.models import Result, Round, Source
from annotate.screening.services import MOST_LOGS


class GradeField(forms.TypedChoiceField):
    def __init__(self, **options: Any) -> None:
        super().__init__(
            choices=[(grade, str(grade)) for grade in range(1, 6)],
            coerce=int,
            empty_value=None,
            required=False,
            widget=forms.RadioSelect({"class": "grades"}),
            **options,
        )


class RevisedForm(forms.Form):
    revision = forms.IntegerField(min_value=0, widget=forms.HiddenInput)

    def catch_up(self, revision: int) -> None:
        """Once the page shows the newer version beside what was typed, saving may replace it."""
        self.data = {**dict(self.data.items()), self.add_prefix("revision"): revision}


class PlanForm(forms.Form):
    logs_per_trial = forms.IntegerField(
        label="Logs in a trial",
        min_value=1,
        max_value=MOST_LOGS,
        help_text="A retry needs as many again, since nobody gets the same log twice.",
    )


class QuestionForm(forms.Form):
    text = TypedField(label="What the candidate is asked", required=True)
    hint = TypedField(label="What a good answer has (only reviewers see this)")


QuestionForms = forms.formset_factory(
    QuestionForm, extra=1, can_order=True, can_delete=True, can_delete_extra=False
)


class InterviewForm(forms.Form):
    result = forms.TypedChoiceField(choices=Result.choices[:2], coerce=Result)
    score = GradeField(label="Score", help_text="1 is poor and 5 is excellent.")
    note = TypedField(
        label="Note to the candidate",
        rows=4,
        help_text="They see this and the result, but not the score or your notes.",
    )


class WaiverForm(forms.Form):
    round = forms.TypedChoiceField(choices=Round.choices, coerce=Round)
    reason = TypedField(label="Reason for the waiver", rows=2, required=True)


class ReopenForm(forms.Form):
    another_try = forms.BooleanField(required=False)
    reason = TypedField(label="Reason for undoing it", rows=2, required=True)


class ReviewForm(RevisedForm):
    result = forms.TypedChoiceField(
        choices=Result.choices, coerce=Result, required=False, empty_value=None
    )
    correctness = GradeField(help_text="Are the marked steps real failures?")
    consistency = GradeField(help_text="Is the standard the same throughout?")
    explanation = GradeField(
        label="Explanation quality", help_text="Are the reasons and ideal actions specific?"
    )
    feedback = TypedField(
        rows=5, help_text="The candidate sees this with the result, but not the grades."
    )
    show_key = forms.BooleanField(
        label="Show the key to the candidate",
        required=False,
        help_text="With the result, beside their marks. They could pass it on to others.",
    )


class KeyStepForm(RevisedForm):
    step = forms.IntegerField(widget=forms.NumberInput({"data-keep": True}), min_value=0)
    reason = TypedField(label="Why is it wrong?", required=True)
    ideal_action = TypedField(label="What should it have done? (optional)", rows=2)


class CopyForm(forms.Form):
    copy = forms.TypedChoiceField(choices=Source.choices[1:], coerce=Source)
    min_votes = forms.IntegerField(label="Least votes", required=False, min_value=1, max_value=1000)
