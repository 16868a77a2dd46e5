from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.projects import guidelines, members, queries, services
from annotate.projects import serializers as shapes
from annotate.projects.access import Needs, ProjectAPI, signed_in
from annotate.projects.models import Guidelines, Member, Project
from annotate.projects.presets import CategoryText


class Projects(ListAPIView[Project]):
    """The caller's projects."""

    serializer_class = shapes.ProjectSerializer

    def get_queryset(self) -> QuerySet[Project]:
        return queries.projects_of(signed_in(self.request))

    @extend_schema(request=shapes.NewProject, responses={201: shapes.ProjectSerializer})
    def post(self, request: Request) -> Response:
        """Create a project, with the caller as its admin."""
        fields = shapes.NewProject.parse(request.data)
        project = services.create_project(creator=signed_in(request), **fields)
        return Response(shapes.ProjectSerializer(project).data, status=201)


class OneProject(ProjectAPI):
    """A project's settings."""

    reading_needs = Needs.MEMBER
    when_archived = True
    serializer_class = shapes.ProjectSerializer

    def get(self, request: Request, slug: str) -> Response:
        return Response(shapes.ProjectSerializer(self.member.project).data)

    @extend_schema(request=shapes.ProjectChange)
    def patch(self, request: Request, slug: str) -> Response:
        changes = shapes.ProjectChange.parse(request.data)
        if "categories" in changes:
            changes["categories"] = [CategoryText(**each) for each in changes["categories"]]
        services.update_project(self.member.project, by=self.member.user, **changes)
        return self.get(request, slug)

    @extend_schema(
        parameters=[OpenApiParameter("name", required=True, description="The project's name.")],
        responses={204: None},
    )
    def delete(self, request: Request, slug: str) -> Response:
        """Delete the project with all that it holds. It cannot be undone."""
        name = request.query_params.get("name", "")
        services.delete_project(self.member.project, name, by=self.member.user)
        return Response(status=204)


class GuidelineVersions(ProjectAPI, ListAPIView[Any]):
    """Every version of the guidelines, newest first."""

    reading_needs = writing_needs = Needs.MEMBER
    serializer_class = shapes.GuidelinesSerializer

    def get_queryset(self) -> QuerySet[Guidelines]:
        return self.member.project.versions.all()

    @extend_schema(request=shapes.GuidelinesRead, responses={204: None})
    def post(self, request: Request, slug: str) -> Response:
        """Say that the caller has read this version."""
        guidelines.acknowledge(self.member, shapes.GuidelinesRead.parse(request.data)["version"])
        return Response(status=204)


class Members(ProjectAPI, ListAPIView[Any]):
    """Everyone who is or was in the project."""

    serializer_class = shapes.MemberSerializer
    when_archived = True

    def get_queryset(self) -> QuerySet[Member]:
        return self.member.project.members.order_by("pk")

    @extend_schema(request=shapes.NewMember, responses={201: shapes.MemberSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Add a member, with a new account if they have none."""
        added = members.enrol(
            self.member.project, by=self.member.user, **shapes.NewMember.parse(request.data)
        )
        return Response(shapes.MemberSerializer(added).data, status=201)


class OneMember(ProjectAPI):
    when_archived = True

    @extend_schema(request=shapes.MemberChange, responses=shapes.MemberSerializer)
    def patch(self, request: Request, slug: str, member_id: int) -> Response:
        """Change a role or cap, waive screening, suspend or remove someone. Their labels stay."""
        other = queries.member_of(self.member.project, member_id)
        other = members.change_member(
            other, by=self.member.user, **shapes.MemberChange.parse(request.data)
        )
        return Response(shapes.MemberSerializer(other).data)
