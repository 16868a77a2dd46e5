import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_view
from rest_framework.generics import GenericAPIView, ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotate.labeling import assignment, blindness, queries, saving, services
from annotate.labeling import serializers as shapes
from annotate.labeling.models import Annotation
from annotate.projects.access import Needs, ProjectAPI, signed_in
from annotate.refusals import Invalid
from attribution.logs import Log

_STEP = [OpenApiParameter("step", int, OpenApiParameter.PATH)]
_ANNOTATION_OR_CONFLICT = {200: shapes.AnnotationSerializer, 409: shapes.ErrorSerializer}


class Next(ProjectAPI):
    writing_needs = Needs.MEMBER

    @extend_schema(
        request=None,
        responses=_ANNOTATION_OR_CONFLICT | {204: None, 403: shapes.ErrorSerializer},
    )
    def post(self, request: Request, slug: str) -> Response:
        """The caller's open annotation, or a new one. 204 if none is left, 409 if paused."""
        annotation = assignment.next_annotation(self.member)
        if annotation is None:
            return Response(status=204)
        return Response(shapes.AnnotationSerializer(annotation).data)


class OwnWork(ProjectAPI, ListAPIView[Any]):
    """The caller's own annotations, newest first."""

    reading_needs = Needs.MEMBER
    serializer_class = shapes.AnnotationSummarySerializer

    def get_queryset(self) -> QuerySet[Annotation]:
        return queries.own_work(self.member)


class OneLog(ProjectAPI):
    reading_needs = Needs.MEMBER

    @extend_schema(responses=Log, operation_id="projects_log_retrieve")
    def get(self, request: Request, slug: str, log_id: str) -> Response:
        """A log and its steps, with no label. Annotators read only the logs given to them."""
        log = blindness.blind_copy(self.member, blindness.readable_log(self.member, log_id))
        return Response(log.model_dump(mode="json", exclude={"references"}))


class AnnotationAPI(GenericAPIView[Any]):
    """A route under one of the caller's own annotations."""

    annotation: Annotation
    pagination_class = None

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        self.annotation = blindness.own_annotation(signed_in(request), kwargs["id"])

    def reply(self) -> Response:
        return Response(shapes.AnnotationSerializer(self.annotation).data)


class OneAnnotation(AnnotationAPI):
    @extend_schema(responses=shapes.AnnotationSerializer)
    def get(self, request: Request, id: int) -> Response:
        """One of the caller's annotations, with its working marks."""
        return self.reply()


class History(AnnotationAPI):
    @extend_schema(responses=shapes.SubmissionSerializer(many=True))
    def get(self, request: Request, id: int) -> Response:
        """Every submitted version, oldest first. The last one is the vote."""
        return Response(shapes.SubmissionSerializer(self.annotation.history, many=True).data)


@extend_schema_view(
    put=extend_schema(
        parameters=_STEP,
        request=shapes.MarkChange,
        responses={200: shapes.MarkSerializer, 409: shapes.ErrorSerializer},
    ),
    delete=extend_schema(parameters=_STEP, responses={204: None}),
)
class OneMark(APIView):
    def put(self, request: Request, id: int, step: str) -> Response:
        """Mark a step as a failure. Fields that are left out keep their values."""
        with _owner_first(request, id):
            changes, number = shapes.MarkChange.parse(request.data), _number(step)
        try:
            mark = saving.save_mark(signed_in(request), id, number, **changes)
        except saving.StaleSave as refusal:
            refusal.facts["mark"] = shapes.MarkSerializer.plain(refusal.current)
            raise
        return Response(shapes.MarkSerializer.plain(mark))

    def delete(self, request: Request, id: int, step: str) -> Response:
        """Unmark a step. Marking it again brings its text back."""
        with _owner_first(request, id):
            number = _number(step)
        saving.save_mark(signed_in(request), id, number, failure=False)
        return Response(status=204)


class Submit(AnnotationAPI):
    @extend_schema(request=None, responses=_ANNOTATION_OR_CONFLICT)
    def post(self, request: Request, id: int) -> Response:
        """Make the marks count. Every step without one then means "no failure"."""
        services.submit(self.annotation)
        return self.reply()


class Skip(AnnotationAPI):
    @extend_schema(request=shapes.Skip, responses=_ANNOTATION_OR_CONFLICT)
    def post(self, request: Request, id: int) -> Response:
        """Give the log back for good, without a vote."""
        services.skip(self.annotation, **shapes.Skip.parse(request.data))
        return self.reply()


class Revise(AnnotationAPI):
    @extend_schema(request=None, responses=_ANNOTATION_OR_CONFLICT)
    def post(self, request: Request, id: int) -> Response:
        """Reopen submitted work. The submitted version counts until the next submit."""
        services.revise(self.annotation)
        return self.reply()


class Activity(AnnotationAPI):
    @extend_schema(request=shapes.Activity, responses=_ANNOTATION_OR_CONFLICT)
    def post(self, request: Request, id: int) -> Response:
        """Report active time and the steps that were read. It keeps the claim alive."""
        services.record_activity(self.annotation, **shapes.Activity.parse(request.data))
        return self.reply()


@contextmanager
def _owner_first(request: Request, annotation_id: int) -> Iterator[None]:
    """Others get 404 whatever they send. For good input, the save itself sees to that."""
    try:
        yield
    except Exception:
        blindness.own_annotation(signed_in(request), annotation_id)
        raise


def _number(step: str) -> int:
    if not re.fullmatch(r"-?[0-9]{1,30}", step):
        raise Invalid("step", "step: this must be a whole number, counted from 0.")
    return int(step)
