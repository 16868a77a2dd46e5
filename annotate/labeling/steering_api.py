from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.labeling import steering
from annotate.labeling.holders import Holding, holders_of, with_person
from annotate.labeling.serializers import ErrorSerializer
from annotate.logs.api import LogQuery
from annotate.logs.models import Log
from annotate.logs.queries import log_of, search_logs
from annotate.projects.access import ProjectAPI
from annotate.projects.models import Member
from annotate.projects.paging import rows_on_page
from annotate.projects.queries import member_of
from annotate.projects.serializers import Input, MemberSerializer, TypedText
from annotate.refusals import Invalid

_DONE_OR_CONFLICT = {204: None, 409: ErrorSerializer}


class AssignmentQuery(LogQuery):
    who = serializers.CharField(default="", help_text="A member's id, or `held` for anyone now.")


class HolderSerializer(serializers.Serializer[Any]):
    member = serializers.IntegerField(source="member.pk")
    name = serializers.CharField(source="member.name")
    holding = serializers.ChoiceField([holding.value for holding in Holding])


class SteeredLogSerializer(serializers.Serializer[Any]):
    id = serializers.CharField(source="log.name")
    annotations = serializers.IntegerField(source="log.submitted")
    target = serializers.IntegerField(source="log.target")
    priority = serializers.IntegerField(source="log.priority")
    retired = serializers.BooleanField(source="log.retired")
    people = HolderSerializer(many=True)


class LogsChange(Input):
    logs = serializers.ListField(child=TypedText(), min_length=1, max_length=1000)
    priority = serializers.IntegerField(
        required=False, min_value=-1, max_value=1, help_text="1 is high, 0 normal and -1 low."
    )
    retired = serializers.BooleanField(required=False)
    extra_opinions = serializers.IntegerField(
        required=False,
        min_value=0,
        max_value=50,
        help_text="How many are wanted beyond the annotators per log, or beyond those given.",
    )


class LogAndMember(Input):
    log = TypedText()
    member = serializers.IntegerField(min_value=1, max_value=10**18)


class LeaveOut(Input):
    left_out = serializers.BooleanField()
    reason = TypedText(required=False, help_text="For the audit trail.")


class Assignment(ProjectAPI):
    @extend_schema(parameters=[AssignmentQuery], responses=SteeredLogSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """Each log's target and priority, and who has or had it."""
        query = AssignmentQuery(data=request.query_params)
        query.is_valid(raise_exception=True)
        filters = dict(query.validated_data)
        who = with_person(filters.pop("who"))
        logs = rows_on_page(self, search_logs(self.member.project, **filters).filter(who))
        holders = holders_of(logs)
        rows = [{"log": log, "people": holders[log.pk]} for log in logs]
        return self.get_paginated_response(SteeredLogSerializer(rows, many=True).data)

    @extend_schema(request=LogsChange, responses={204: None})
    def patch(self, request: Request, slug: str) -> Response:
        """Set the priority of logs, retire or restore them, or ask for an extra opinion."""
        change = LogsChange.parse(request.data)
        names = change.pop("logs")
        logs = self.member.project.logs.filter(name__in=names)
        if unknown := sorted(set(names) - set(logs.values_list("name", flat=True))):
            raise Invalid("logs", f"logs: the project has no log “{unknown[0]}”.")
        steering.steer_logs(self.member, logs, **change)
        return Response(status=204)


class _OnLogAndMember(ProjectAPI):
    def named(self, request: Request) -> tuple[Member, Log]:
        asked, project = LogAndMember.parse(request.data), self.member.project
        return member_of(project, asked["member"]), log_of(project, asked["log"])


class Assign(_OnLogAndMember):
    @extend_schema(request=LogAndMember, responses=_DONE_OR_CONFLICT)
    def post(self, request: Request, slug: str) -> Response:
        """Hold one of a log's slots for this member, until they finish or it is released."""
        steering.assign(self.member, *self.named(request))
        return Response(status=204)


class Release(_OnLogAndMember):
    @extend_schema(request=LogAndMember, responses=_DONE_OR_CONFLICT)
    def post(self, request: Request, slug: str) -> Response:
        """Take a log back from this member. Their draft is kept."""
        steering.release(self.member, *self.named(request))
        return Response(status=204)


class Labels(ProjectAPI):
    @extend_schema(request=LeaveOut, responses=MemberSerializer)
    def put(self, request: Request, slug: str, member_id: int) -> Response:
        """Leave a member's labels out of the gold and the statistics, or count them again."""
        other = member_of(self.member.project, member_id)
        other = steering.leave_out(self.member, other, **LeaveOut.parse(request.data))
        return Response(MemberSerializer(other).data)
