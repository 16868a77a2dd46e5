from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.agreement import queries
from annotate.agreement.differences import Differences, differences
from annotate.agreement.downloads import download
from annotate.agreement.forms import filters_in
from annotate.agreement.pictures.catalogue import NAMES
from annotate.labeling.serializers import ErrorSerializer
from annotate.projects.access import StaffAPI
from annotate.projects.paging import PAGE
from annotate.refusals import Counting
from attribution.agreement import Filters

_FILTERS = [
    OpenApiParameter(
        name, int if field.annotation == int | None else str, description=field.description or ""
    )
    for name, field in Filters.model_fields.items()
]
_PAGED = [*_FILTERS, PAGE]


class ProjectAgreement(StaffAPI):
    @extend_schema(
        parameters=_FILTERS,
        responses={200: queries.DatedAgreement, 202: ErrorSerializer, 403: ErrorSerializer},
    )
    def get(self, request: Request, slug: str) -> Response:
        """The latest snapshot of the project's agreement, under pseudonyms.

        202 while it is first counted, as it is for new filters: ask again.
        """
        try:
            agreement = queries.agreement_of(self.member, filters_in(request.query_params))
            agreement.require_counted()
        except Counting as wait:
            return Response({"detail": wait.message, "code": wait.code, **wait.facts}, status=202)
        return Response(agreement.model_dump(mode="json"))


class Picture(StaffAPI):
    sends_files = True

    @extend_schema(
        operation_id="projects_agreement_picture",
        parameters=[
            *_FILTERS,
            OpenApiParameter("picture", str, OpenApiParameter.PATH, enum=NAMES),
            OpenApiParameter("kind", str, OpenApiParameter.PATH, enum=["svg", "csv"]),
        ],
        responses={
            (200, "image/svg+xml"): OpenApiTypes.BINARY,
            (200, "text/csv"): OpenApiTypes.BINARY,
            403: ErrorSerializer,
            409: ErrorSerializer,
        },
    )
    def get(self, request: Request, slug: str, picture: str, kind: str) -> HttpResponse:
        """One picture, or its numbers. 409 while new filters are first counted: ask again."""
        return download(self.member, filters_in(request.query_params), picture, kind)


class PairDifferences(StaffAPI):
    when_archived = True

    @extend_schema(parameters=_PAGED, responses={200: Differences, 409: ErrorSerializer})
    def get(self, request: Request, slug: str, first: str, second: str) -> Response:
        """The steps on which two pseudonyms differ. 409 if the caller could still label one."""
        return self._reply(request, (first, second), confirmed=False)

    @extend_schema(parameters=_PAGED, request=None, responses=Differences)
    def post(self, request: Request, slug: str, first: str, second: str) -> Response:
        """See that page anyway, giving up labelling and revising its logs for good."""
        return self._reply(request, (first, second), confirmed=True)

    def _reply(self, request: Request, pair: tuple[str, str], confirmed: bool) -> Response:
        query = request.query_params
        found, _ = differences(
            self.member, pair, filters_in(query), query.get("page"), confirmed=confirmed
        )
        return Response(found.model_dump(mode="json"))
