from typing import Any

from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.generics import GenericAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.jobs.models import JobState
from annotate.operations import queries, services
from annotate.operations.views import StateFilter
from annotate.projects.access import signed_in
from annotate.projects.forms import cleaned


class SiteJobSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    what = serializers.CharField()
    project = serializers.SerializerMethodField(help_text="Its slug, while it exists.")
    url = serializers.CharField(help_text="The page of what it belongs to, or empty.")
    state = serializers.ChoiceField(JobState.choices)
    dismissed = serializers.BooleanField()
    attempts = serializers.IntegerField()
    progress = serializers.FloatField()
    created_at = serializers.DateTimeField()
    due_at = serializers.DateTimeField()
    finished_at = serializers.DateTimeField(allow_null=True)
    error = serializers.CharField()
    can_retry = serializers.BooleanField()
    obstacle = serializers.CharField(help_text="Why a failed job cannot be retried, or empty.")

    def get_project(self, entry: queries.Entry) -> str | None:
        return entry.project.slug if entry.project and not entry.project.deleted else None


class _JobAPI(GenericAPIView[Any]):
    serializer_class = SiteJobSerializer


class Jobs(_JobAPI):
    @extend_schema(
        operation_id="jobs_list",
        parameters=[OpenApiParameter("state", enum=queries.Shelf.values)],
        responses=SiteJobSerializer(many=True),
    )
    def get(self, request: Request) -> Response:
        """For site admins: the installation's jobs, newest first."""
        queries.require_site_admin(user := signed_in(request))
        found = queries.jobs(user, cleaned(StateFilter(request.GET))["state"])
        entries = queries.entries(self.paginate_queryset(found) or [])
        return self.get_paginated_response(SiteJobSerializer(entries, many=True).data)


class OneJob(_JobAPI):
    def get(self, request: Request, job_id: int) -> Response:
        """A job, and why it failed."""
        [entry] = queries.entries([queries.job_of(signed_in(request), job_id)])
        return Response(SiteJobSerializer(entry).data)


class Retry(_JobAPI):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, job_id: int) -> Response:
        """Queue a failed job again. A job in any other state is left as it is."""
        services.retry(signed_in(request), job_id)
        return Response(status=204)


class Dismiss(_JobAPI):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, job_id: int) -> Response:
        """Stop counting a failed job among the failures. It can still be retried."""
        services.dismiss(signed_in(request), job_id)
        return Response(status=204)
