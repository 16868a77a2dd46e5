"""The audit trail, on pages and in the API."""

from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_view
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.request import Request

from annotate.projects import audit
from annotate.projects.access import Needs, ProjectAPI, project_page, signed_in
from annotate.projects.forms import cleaned
from annotate.projects.models import Event, Member, Topic

_FILTERS = extend_schema(
    parameters=[
        OpenApiParameter("topic", enum=Topic.values),
        OpenApiParameter("q", description="An actor's name, or words of the text or the note."),
    ]
)


class _Filter(forms.Form):
    topic = forms.ChoiceField(choices=Topic.choices, required=False)
    q = forms.CharField(required=False, max_length=200)


class EventSerializer(serializers.ModelSerializer[Event]):
    class Meta:
        model = Event
        fields = ["created_at", "project_name", "topic", "actor", "text", "note"]


@project_page(Needs.ADMIN)
def project_trail(request: HttpRequest, member: Member) -> HttpResponse:
    return _page(request, member.project.events.all())


@require_safe
def site_trail(request: HttpRequest) -> HttpResponse:
    return _page(request, audit.of_site(signed_in(request)))


@extend_schema_view(get=_FILTERS)
class ProjectTrail(ProjectAPI, ListAPIView[Any]):
    """What was done in the project, newest first."""

    serializer_class = EventSerializer

    def get_queryset(self) -> QuerySet[Event]:
        return _search(self.request, self.member.project.events.all())


@extend_schema_view(get=_FILTERS)
class SiteTrail(ListAPIView[Event]):
    """For site admins: every project's trail, with accounts and deleted projects."""

    serializer_class = EventSerializer

    def get_queryset(self) -> QuerySet[Event]:
        return _search(self.request, audit.of_site(signed_in(self.request)))


def _search(request: HttpRequest | Request, events: QuerySet[Event]) -> QuerySet[Event]:
    return audit.search(events, **cleaned(_Filter(request.GET)))


def _page(request: HttpRequest, events: QuerySet[Event]) -> HttpResponse:
    page = Paginator(_search(request, events), 100).get_page(request.GET.get("page"))
    return render(request, "projects/audit.html", {"page": page, "topics": Topic.choices})
