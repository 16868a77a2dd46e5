import json
from datetime import datetime
from typing import Any, Self

from drf_spectacular.utils import extend_schema_field
from pydantic import Field, JsonValue
from rest_framework import serializers

from annotate.projects.models import Member
from annotate.projects.serializers import Input
from annotate.runs import intake
from annotate.runs.checks import RunCheck
from annotate.runs.models import RUN_NAME_LENGTH, Run
from attribution.logs import NAME_LENGTH
from attribution.values import Value


class RunRecord(Value):
    id: int
    name: str
    source: str = Field(description="brought, made or pooled.")
    state: str = Field(description="working, checked, stopped, failed or ready.")
    trouble: str = Field(description="Why it stopped or failed.")
    split: str
    against: str
    model: str
    method: str
    settings: dict[str, JsonValue]
    prompt_version: str
    saw_expected_answer: bool | None
    invented: bool
    trained: bool = Field(description="Its method learned from labels.")
    limited: bool = Field(description="A diagnosis of chosen logs, which gets no score.")
    marks: list[str] = Field(description="What must be said wherever its numbers are.")
    created_at: datetime
    check: RunCheck | None = Field(description="For a run that was brought or pooled.")
    page: str

    @classmethod
    def of(cls, run: Run, viewer: Member) -> Self:
        more = {"check": intake.check_of(run, viewer), "page": run.get_absolute_url()}
        return cls(**{name: getattr(run, name) for name in cls.model_fields.keys() - more}, **more)


@extend_schema_field({"type": ["object", "string"]})
class _Settings(serializers.Field[str, Any, str, Any]):
    """An object, or in a form its JSON."""

    def to_internal_value(self, data: object) -> str:
        return data if isinstance(data, str) else json.dumps(data)


def _name(most: int = NAME_LENGTH, **options: Any) -> serializers.CharField:
    return serializers.CharField(required=False, allow_blank=True, max_length=most, **options)


class RunChange(Input):
    name = _name(RUN_NAME_LENGTH)
    against = _name(help_text="live, live:N, references or release:NAME.")
    model = _name()
    method = _name()
    prompt_version = _name()
    settings = _Settings(required=False)
    saw_expected_answer = serializers.BooleanField(required=False, allow_null=True)


class RunUpload(RunChange):
    files = serializers.ListField(child=serializers.FileField(allow_empty_file=True))
    paths = serializers.ListField(
        child=serializers.CharField(trim_whitespace=False),
        required=False,
        help_text="A path for each file, in order. MP-Bench's results need their folders.",
    )
    split = _name(help_text="By default it covers the whole project.", trim_whitespace=False)
    ask_first = serializers.BooleanField(
        required=False, help_text="A run with gaps waits as `checked` until it is accepted."
    )


class NewEnsemble(Input):
    name = serializers.CharField(max_length=RUN_NAME_LENGTH)
    runs = serializers.ListField(
        child=serializers.IntegerField(min_value=1, max_value=10**15), max_length=100
    )
