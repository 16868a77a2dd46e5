from typing import Any

from django.conf import settings
from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.projects.access import ProjectAPI
from annotate.tracing import endpoint, queries, services, tokens
from annotate.tracing import serializers as shapes
from annotate.tracing.models import SendingToken, Trace


class Tracing(ProjectAPI):
    serializer_class = shapes.TracingSerializer

    def get(self, request: Request, slug: str) -> Response:
        """Where to send traces, how they are treated, and how many are in each state."""
        project = self.member.project
        facts = {
            "endpoint": endpoint.address(request, project),
            "mask_credentials": queries.options_of(project).mask_credentials,
            "quiet_seconds": settings.TRACE_QUIET.total_seconds(),
            "wait_seconds": settings.TRACE_WAIT.total_seconds(),
            "traces": queries.counts_of(project),
        }
        return Response(shapes.TracingSerializer(facts).data)

    @extend_schema(request=shapes.Masking)
    def put(self, request: Request, slug: str) -> Response:
        """Say whether credentials are masked in the logs that are made from now on."""
        services.set_masking(self.member, **shapes.Masking.parse(request.data))
        return self.get(request, slug)


class SendingTokens(ProjectAPI, ListAPIView[Any]):
    """The tokens that can send traces to the project."""

    serializer_class = shapes.SendingTokenSerializer

    def get_queryset(self) -> QuerySet[SendingToken]:
        return self.member.project.sending_tokens.all()

    @extend_schema(request=shapes.NewSendingToken, responses={201: shapes.IssuedSendingToken})
    def post(self, request: Request, slug: str) -> Response:
        """Create a token that can only send traces."""
        fields = shapes.NewSendingToken.parse(request.data)
        token, secret = tokens.create_token(self.member, **fields)
        return Response(shapes.IssuedSendingToken(token, context={"secret": secret}).data, 201)


class OneSendingToken(ProjectAPI):
    when_archived = True

    @extend_schema(responses={204: None})
    def delete(self, request: Request, slug: str, token_id: int) -> Response:
        """Revoke a sending token."""
        tokens.revoke_token(self.member, token_id)
        return Response(status=204)


@extend_schema_view(get=extend_schema(parameters=[shapes.TraceQuery]))
class Traces(ProjectAPI, ListAPIView[Any]):
    """The traces that were sent, those with the latest span first."""

    serializer_class = shapes.TraceSerializer

    def get_queryset(self) -> QuerySet[Trace]:
        query = shapes.TraceQuery(data=self.request.query_params)
        query.is_valid(raise_exception=True)
        return queries.traces_of(self.member.project, **query.validated_data)


class OneTrace(ProjectAPI):
    serializer_class = shapes.TraceSerializer

    def get(self, request: Request, slug: str, trace_id: str) -> Response:
        """A trace's state and its logs."""
        trace = queries.trace_of(self.member.project, trace_id)
        return Response(shapes.TraceSerializer(trace).data)

    @extend_schema(request=None, responses={202: shapes.TraceSerializer})
    def post(self, request: Request, slug: str, trace_id: str) -> Response:
        """Try again to make its log."""
        return Response(shapes.TraceSerializer(services.try_again(self.member, trace_id)).data, 202)

    def delete(self, request: Request, slug: str, trace_id: str) -> Response:
        """Remove a trace with its spans and logs, unless one of those logs is in use."""
        services.remove_trace(self.member, trace_id)
        return Response(status=204)


class Spans(ProjectAPI):
    sends_files = True

    @extend_schema(responses={(200, "application/jsonl"): bytes})
    def get(self, request: Request, slug: str, trace_id: str) -> StreamingHttpResponse:
        """The spans that are still kept, one a line. Credentials are not masked."""
        trace = queries.trace_of(self.member.project, trace_id)
        disposition = content_disposition_header(True, f"{trace.key}.jsonl")
        return StreamingHttpResponse(
            services.download_spans(self.member, trace),
            content_type="application/jsonl",
            headers={"Content-Disposition": disposition},
        )
