from functools import cache
from typing import Any

from django.utils.functional import cached_property
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.utils.serializer_helpers import BindingDict

from annotate.labeling import queries, slots
from annotate.labeling.models import Annotation, Mark, Return, Submission
from annotate.projects import guidelines
from annotate.projects.serializers import Input, TypedText


class MarkSerializer(serializers.ModelSerializer[Mark]):
    class Meta:
        model = Mark
        fields = [
            "step",
            "failure",
            "reason",
            "ideal_action",
            "category",
            "quote",
            "decisive",
            "revision",
            "writers",
        ]

    @classmethod
    def plain(cls, mark: Mark) -> dict[str, Any]:
        """The same as `data`, without building the fields anew for each save."""
        return {name: getattr(mark, name) for name in cls.Meta.fields}


class MarkChange(Input):
    failure = serializers.BooleanField(default=True, help_text="False unmarks, keeping the text.")
    reason = TypedText(required=False)
    ideal_action = TypedText(required=False)
    category = TypedText(required=False)
    quote = TypedText(required=False)
    decisive = serializers.BooleanField(required=False)
    revision = serializers.IntegerField(
        required=False,
        min_value=0,
        help_text="The revision that you changed (0 for a new mark). If the mark has moved on, "
        "the reply is 409, with the stored mark under `mark`.",
    )
    writer = serializers.SlugField(
        required=False,
        max_length=32,
        help_text="A name for this client. The mark's `writers` gives the last revision that each "
        "made, which tells a client whether a save whose reply it missed was stored.",
    )

    @cached_property
    def fields(self) -> BindingDict:
        """Copying them for each save took a tenth of its time, and they keep no state."""
        return _shared_fields(type(self))


@cache
def _shared_fields(shape: type[Input]) -> BindingDict:
    fields = BindingDict(owner := shape())
    fields.update(owner.get_fields())
    return fields


class ReturnSerializer(serializers.ModelSerializer[Return]):
    class Meta:
        model = Return
        fields = ["comment", "created_at"]


class AnnotationSummarySerializer(serializers.ModelSerializer[Annotation]):
    log = serializers.CharField(source="log.name")

    class Meta:
        model = Annotation
        fields = ["id", "log", "state", "locked", "trial", "active_seconds", "created_at"]


class AnnotationSerializer(AnnotationSummarySerializer):
    project = serializers.CharField(source="member.project.slug")
    steps = serializers.IntegerField(source="log.step_count")
    marks = MarkSerializer(many=True)
    read = serializers.ListField(child=serializers.IntegerField())
    settled = serializers.BooleanField(
        source="log.settled", help_text="Too late to revise unasked."
    )
    hindrance = serializers.SerializerMethodField(help_text="Why it cannot be submitted now.")
    returns = serializers.SerializerMethodField(help_text="What reviewers ask you to revise.")
    guidelines_changed = serializers.SerializerMethodField()

    class Meta(AnnotationSummarySerializer.Meta):
        fields = [
            *AnnotationSummarySerializer.Meta.fields,
            "project",
            "steps",
            "editable",
            "settled",
            "hindrance",
            "returns",
            "guidelines_changed",
            "skip_reason",
            "marks",
            "read",
            "position",
        ]

    def get_hindrance(self, annotation: Annotation) -> str | None:
        refusal = slots.hindrance(annotation, annotation.log) if annotation.editable else None
        return refusal.message if refusal else None

    @extend_schema_field(ReturnSerializer(many=True))
    def get_returns(self, annotation: Annotation) -> Any:
        return ReturnSerializer(queries.open_returns(annotation), many=True).data

    def get_guidelines_changed(self, annotation: Annotation) -> bool:
        return guidelines.has_news(annotation.member)


class SubmissionSerializer(serializers.ModelSerializer[Submission]):
    returns = ReturnSerializer(many=True)
    revised_on_request = serializers.BooleanField(source="requested")

    class Meta:
        model = Submission
        fields = [
            "created_at",
            "imported",
            "revised_on_request",
            "guidelines_version",
            "marks",
            "returns",
        ]


class Skip(Input):
    reason = TypedText()


class Activity(Input):
    seconds = serializers.IntegerField(
        default=0, min_value=0, max_value=10**6, help_text="Active time since the last report."
    )
    read = serializers.ListField(child=serializers.IntegerField(), required=False)
    position = serializers.IntegerField(default=0)


class ErrorSerializer(serializers.Serializer[Any]):
    detail = serializers.CharField()
    code = serializers.CharField()
