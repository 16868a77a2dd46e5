from typing import Any

from rest_framework import serializers

from annotate.projects.serializers import Input
from annotate.tracing.models import SendingToken, Trace, TraceLog, TraceState


class TracingSerializer(serializers.Serializer[Any]):
    endpoint = serializers.CharField(help_text="The value for OTEL_EXPORTER_OTLP_ENDPOINT.")
    mask_credentials = serializers.BooleanField()
    quiet_seconds = serializers.IntegerField()
    wait_seconds = serializers.IntegerField(help_text="In place of that, if a parent is missing.")
    traces = serializers.DictField(child=serializers.IntegerField(), help_text="By state.")


class Masking(Input):
    mask_credentials = serializers.BooleanField()


class SendingTokenSerializer(serializers.ModelSerializer[SendingToken]):
    class Meta:
        model = SendingToken
        fields = ["id", "name", "prefix", "created_by", "created_at", "last_used_at"]


class NewSendingToken(Input):
    name = serializers.CharField(max_length=100)


class IssuedSendingToken(SendingTokenSerializer):
    token = serializers.SerializerMethodField(help_text="It cannot be shown again.")

    class Meta(SendingTokenSerializer.Meta):
        fields = [*SendingTokenSerializer.Meta.fields, "token"]

    def get_token(self, token: SendingToken) -> str:
        return str(self.context["secret"])


class TraceQuery(serializers.Serializer[Any]):
    state = serializers.ChoiceField(TraceState.choices, required=False)


class TraceLogSerializer(serializers.ModelSerializer[TraceLog]):
    id = serializers.CharField(source="log.name")
    steps = serializers.IntegerField(source="log.step_count")
    spans = serializers.IntegerField(source="span_count")
    warnings = serializers.ListField(child=serializers.CharField())
    masked = serializers.DictField(child=serializers.IntegerField(), help_text="By kind.")

    class Meta:
        model = TraceLog
        fields = ["id", "steps", "spans", "warnings", "masked"]


class TraceSerializer(serializers.ModelSerializer[Trace]):
    id = serializers.CharField(source="key")
    spans = serializers.IntegerField(source="span_count")
    due_at = serializers.DateTimeField(allow_null=True, help_text="Unless more spans come.")
    kept_until = serializers.DateTimeField(allow_null=True, help_text="For its raw spans.")
    logs = TraceLogSerializer(source="versions", many=True, help_text="The newest is last.")

    class Meta:
        model = Trace
        fields = [
            *("id", "title", "state", "reason", "spans", "logs"),
            *("last_span_at", "due_at", "kept_until"),
        ]
