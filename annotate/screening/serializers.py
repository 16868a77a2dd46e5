from typing import Any

from rest_framework import serializers

from annotate.logs.models import Log
from annotate.projects.serializers import Input, TypedText
from annotate.screening import catalogue
from annotate.screening.models import Key, Plan, Result, Round, Source
from annotate.screening.services import MOST_LOGS


def _grade() -> serializers.IntegerField:
    return serializers.IntegerField(required=False, allow_null=True, min_value=1, max_value=5)


def _revision() -> serializers.IntegerField:
    return serializers.IntegerField(
        required=False, min_value=0, help_text="The one that you changed. 409 if there is a newer."
    )


class _Strict(Input):
    """Refuses a misspelt field inside a list too, where `Input` cannot see what was sent."""

    def to_internal_value(self, data: Any) -> Any:
        self.initial_data = data
        return super().to_internal_value(data)


class _Confirmable(Input):
    confirmed = serializers.BooleanField(default=False, help_text="Give up labelling these logs.")


class InterviewQuestion(_Strict):
    text = TypedText()
    hint = TypedText(default="", help_text="What a good answer has. Only reviewers see it.")


class ScreeningPlan(serializers.Serializer[Plan]):
    questions = InterviewQuestion(many=True, source="as_questions")
    logs_per_trial = serializers.IntegerField()


class ScreeningPlanChange(Input):
    questions = InterviewQuestion(many=True, required=False)
    logs_per_trial = serializers.IntegerField(required=False, min_value=1, max_value=MOST_LOGS)


class InterviewEntry(Input):
    text = TypedText()
    revision = _revision()


class InterviewDecision(Input):
    result = serializers.ChoiceField([Result.PASSED.value, Result.REJECTED.value])
    score = _grade()
    note = TypedText(default="", help_text="The candidate sees it. A rejection needs one.")


class NewWaiver(Input):
    round = serializers.ChoiceField(Round.values)
    reason = TypedText()


class Reopening(Input):
    reason = TypedText()
    another_try = serializers.BooleanField(
        default=False, help_text="Otherwise the same work is reviewed again."
    )


class ScreeningLogQuery(serializers.Serializer[Any]):
    q = serializers.CharField(default="", allow_blank=True, max_length=500)


class ScreeningLog(serializers.Serializer[Log]):
    id = serializers.CharField(source="name")
    task = serializers.CharField()
    steps = serializers.IntegerField(source="step_count")
    annotations = serializers.IntegerField(source="submitted", help_text="With any, it has gold.")
    has_reference = serializers.SerializerMethodField()
    retired = serializers.BooleanField()
    synthetic = serializers.BooleanField()
    key_origin = serializers.CharField(source="screening_key.origin", allow_null=True)

    def get_has_reference(self, log: Log) -> bool:
        return catalogue.has_reference(log)


class SyntheticLogs(serializers.Serializer[Any]):
    added = serializers.IntegerField(help_text="The logs that this request gave a key.")
    logs = ScreeningLog(many=True, help_text="All the project's synthetic logs.")


class StepOfKey(_Strict):
    step = serializers.IntegerField()
    reason = TypedText()
    ideal_action = TypedText(default="")


class ScreeningKey(serializers.Serializer[Key]):
    log = serializers.CharField(source="log.name")
    origin = serializers.CharField()
    revision = serializers.IntegerField()
    steps = StepOfKey(many=True)


class ScreeningKeyChange(_Confirmable):
    steps = StepOfKey(many=True, required=False, help_text="The whole key.")
    revision = _revision()
    copy = serializers.ChoiceField(
        [Source.REFERENCE.value, Source.GOLD.value], required=False, help_text="In place of steps."
    )
    min_votes = serializers.IntegerField(default=1, min_value=1, max_value=1000)
    retire = serializers.BooleanField(default=False, help_text="Admins: keep it out of the study.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        attrs = super().validate(attrs)
        if ("steps" in attrs) == ("copy" in attrs):
            raise serializers.ValidationError({"steps": "Give either steps or copy."})
        return attrs


class TrialGrades(_Confirmable):
    correctness = _grade()
    consistency = _grade()
    explanation = _grade()
    feedback = TypedText(required=False, help_text="The candidate sees it with the result.")
    show_key = serializers.BooleanField(required=False)
    revision = _revision()


class TrialDecision(TrialGrades):
    result = serializers.ChoiceField(Result.values)


class Acceptance(_Confirmable):
    log = serializers.CharField(trim_whitespace=False)
    step = serializers.IntegerField()
    accepted = serializers.BooleanField(default=True)
