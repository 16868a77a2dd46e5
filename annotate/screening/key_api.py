from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.labeling.serializers import ErrorSerializer
from annotate.logs.models import Log
from annotate.logs.queries import log_of
from annotate.projects.access import Needs, ProjectAPI
from annotate.refusals import NotFound
from annotate.screening import catalogue, keys, planting
from annotate.screening import serializers as shapes
from annotate.screening.models import KeyStep, Source
from annotate.screening.queries import keys_of

_KEY = {200: shapes.ScreeningKey, 409: ErrorSerializer}


@extend_schema_view(get=extend_schema(parameters=[shapes.ScreeningLogQuery]))
class Logs(ProjectAPI, ListAPIView[Any]):
    """The project's logs, those with a key first. It shows nothing of any label."""

    reading_needs = Needs.REVIEWER
    serializer_class = shapes.ScreeningLog

    def get_queryset(self) -> QuerySet[Log]:
        query = shapes.ScreeningLogQuery(data=self.request.query_params)
        query.is_valid(raise_exception=True)
        return catalogue.search(self.member.project, **query.validated_data)


class Synthetic(ProjectAPI):
    writing_needs = Needs.ADMIN

    @extend_schema(request=None, responses=shapes.SyntheticLogs)
    def post(self, request: Request, slug: str) -> Response:
        """Add synthetic screening logs with their keys. Asking again adds only what is lacking."""
        added = planting.add_logs(self.member)
        logs = catalogue.search(self.member.project).filter(synthetic=True)
        return Response(shapes.SyntheticLogs({"added": added, "logs": logs}).data)


class OneKey(ProjectAPI):
    reading_needs = writing_needs = Needs.REVIEWER
    when_archived = True  # to see it; the services refuse changes

    @extend_schema(responses=_KEY)
    def get(self, request: Request, slug: str, log_id: str) -> Response:
        """A log's key. 409 for someone who could still label the log."""
        return self._reply(log_id, confirmed=False)

    @extend_schema(request=None, responses=shapes.ScreeningKey)
    def post(self, request: Request, slug: str, log_id: str) -> Response:
        """See it anyway, giving up labelling the log for good."""
        return self._reply(log_id, confirmed=True)

    @extend_schema(request=shapes.ScreeningKeyChange, responses=_KEY)
    def put(self, request: Request, slug: str, log_id: str) -> Response:
        """Write the key, or start it from the log's reference or gold."""
        log = log_of(self.member.project, log_id)
        fields = shapes.ScreeningKeyChange.parse(request.data)
        options = {name: fields[name] for name in ("retire", "confirmed")}
        if "copy" in fields:
            source = Source(fields["copy"])
            key = keys.copy_key(self.member, log, source, min_votes=fields["min_votes"], **options)
        else:
            steps = [KeyStep(**step) for step in fields["steps"]]
            key = keys.write_key(
                self.member, log, steps, revision=fields.get("revision"), **options
            )
        return Response(shapes.ScreeningKey(key).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, slug: str, log_id: str) -> Response:
        """Stop screening with this log. Trials that have it keep their copy of the key."""
        keys.delete_key(self.member, log_of(self.member.project, log_id))
        return Response(status=204)

    def _reply(self, log_id: str, confirmed: bool) -> Response:
        log = log_of(self.member.project, log_id)
        if not keys_of(self.member.project).filter(log=log).exists():
            raise NotFound("This log has no key.")
        key = keys.key_of(self.member, log, confirmed=confirmed)
        return Response(shapes.ScreeningKey(key).data)
