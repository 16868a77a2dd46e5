from typing import Any

from django.conf import settings
from django.http import QueryDict
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.fields import ListField

from annotate.projects.models import Guidelines, Member, Project, ProjectState, Role
from annotate.projects.presets import DEFAULT_PRESET, PRESETS
from annotate.projects.queries import offered_categories
from attribution.formats import clean_text


@extend_schema_field(str)
class TypedText(serializers.Field[str, str, str, Any]):
    """Text that a person typed: never trimmed or cut, and never refused for a stray character."""

    def to_internal_value(self, data: object) -> str:
        if not isinstance(data, str):
            raise serializers.ValidationError("This must be text.")
        if len(data) > (most := settings.LIMITS.text_chars):
            raise serializers.ValidationError(
                f"At most {most:,} characters (RASHOMON_MAX_TEXT_CHARS); this has {len(data):,}."
            )
        return clean_text(data)

    def to_representation(self, value: str) -> str:
        return value


class Input(serializers.Serializer[Any]):
    """A request body. A misspelt field is refused, since ignoring it would lose its text."""

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if unknown := set(getattr(self, "initial_data", ())) - set(self.fields):
            known = ", ".join(self.fields)
            raise serializers.ValidationError(
                {clean_text(name): f"Unknown field. The fields are: {known}." for name in unknown}
            )
        return attrs

    @classmethod
    def parse(cls, data: Any) -> dict[str, Any]:
        if isinstance(data, QueryDict):
            # In a form, the framework would take every boolean that was left out for false.
            lists = [name for name, field in cls().fields.items() if isinstance(field, ListField)]
            data = {name: data.getlist(name) if name in lists else data[name] for name in data}
        serializer = cls(data=data)
        serializer.is_valid(raise_exception=True)
        return dict(serializer.validated_data)


class CategorySerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    description = serializers.CharField(default="", allow_blank=True)


class ProjectSerializer(serializers.ModelSerializer[Project]):
    slug = serializers.CharField(help_text="Made from its name, in that name's script.")
    categories = serializers.SerializerMethodField()

    class Meta:
        model = Project
        fields = [
            "slug",
            "name",
            "state",
            "guidelines",
            "guidelines_version",
            "annotators_per_log",
            "show_expected_answer",
            "categories",
        ]

    @extend_schema_field(CategorySerializer(many=True))
    def get_categories(self, project: Project) -> Any:
        return CategorySerializer(offered_categories(project), many=True).data


class ProjectOptions(Input):
    guidelines = TypedText(required=False)
    annotators_per_log = serializers.IntegerField(required=False, min_value=1, max_value=50)
    show_expected_answer = serializers.BooleanField(required=False)


class NewProject(ProjectOptions):
    name = serializers.CharField(max_length=60)
    preset = serializers.ChoiceField(list(PRESETS), default=DEFAULT_PRESET)


class ProjectChange(ProjectOptions):
    name = serializers.CharField(required=False, max_length=120)
    categories = CategorySerializer(many=True, required=False)
    guidelines_note = TypedText(required=False, help_text="Shown with what has changed.")
    state = serializers.ChoiceField(ProjectState.choices, required=False)


class GuidelinesSerializer(serializers.ModelSerializer[Guidelines]):
    categories = CategorySerializer(many=True)

    class Meta:
        model = Guidelines
        fields = ["version", "text", "categories", "note", "created_at"]


class GuidelinesRead(Input):
    version = serializers.IntegerField(min_value=1, max_value=10**9)


class MemberSerializer(serializers.ModelSerializer[Member]):
    can_sign_in = serializers.SerializerMethodField()

    class Meta:
        model = Member
        fields = [
            "id",
            "name",
            "pseudonym",
            "role",
            "screened",
            "screening",
            "suspended",
            "removed",
            "left_out",
            "cap",
            "can_sign_in",
        ]

    def get_can_sign_in(self, member: Member) -> bool:
        return member.user_id is not None


class NewMember(Input):
    name = serializers.CharField()
    password = serializers.CharField(
        default="", trim_whitespace=False, help_text="Only for someone with no account yet."
    )
    role = serializers.ChoiceField(Role.choices, default=Role.ANNOTATOR.value)
    screened = serializers.BooleanField(default=False, help_text="True waives screening.")


class MemberChange(Input):
    role = serializers.ChoiceField(Role.choices, required=False)
    screened = serializers.BooleanField(required=False, help_text="True waives screening.")
    removed = serializers.BooleanField(required=False)
    suspended = serializers.BooleanField(required=False)
    cap = serializers.IntegerField(
        required=False,
        allow_null=True,
        min_value=1,
        max_value=10**6,
        help_text="The most logs that they are given, or null for no limit.",
    )
    reason = TypedText(required=False, help_text="For the audit trail.")

    def validate_cap(self, cap: int | None) -> int:
        return cap or 0
