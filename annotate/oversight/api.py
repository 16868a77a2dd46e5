from datetime import date

from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.labeling import returns
from annotate.labeling.serializers import ErrorSerializer
from annotate.oversight import annotators, forms, review, submitted
from annotate.oversight.dashboard import Dashboard, dashboard_of
from annotate.oversight.views import timesheet_file
from annotate.projects.access import Needs, ProjectAPI, ReviewerAPI
from annotate.projects.paging import PAGE, page_of, paged, rows_on_page
from annotate.projects.serializers import Input, TypedText

_MEMBER = OpenApiParameter("member", int, description="Only this member's, by their id.")
_DAYS = [
    OpenApiParameter("since", date, description="The first day, in UTC."),
    OpenApiParameter("until", date, description="The last day, in UTC."),
]
_CSV = {(200, "text/csv"): OpenApiTypes.BINARY}


class NewReturn(Input):
    comment = TypedText(help_text="Its author reads it, so it must not say what others marked.")
    confirmed = serializers.BooleanField(
        default=False, help_text="Give up labelling and revising this log."
    )


class ProjectDashboard(ProjectAPI):
    reading_needs = Needs.STAFF

    @extend_schema(responses=Dashboard)
    def get(self, request: Request, slug: str) -> Response:
        """Logs by state, pace, expected finish, hours, and whether there are people enough."""
        return Response(dashboard_of(self.member.project).model_dump(mode="json"))


class Annotators(ReviewerAPI):
    @extend_schema(
        operation_id="projects_annotators_list",
        parameters=[PAGE],
        responses=page_of(annotators.Annotator),
    )
    def get(self, request: Request, slug: str) -> Response:
        """Each person's totals, and the signs of careless work among them."""
        people = annotators.annotators_of(self.member).annotators
        return paged(self, rows_on_page(self, people))


class OneAnnotator(ReviewerAPI):
    @extend_schema(responses=annotators.Annotator)
    def get(self, request: Request, slug: str, member_id: int) -> Response:
        """One person's totals."""
        return Response(annotators.annotator_of(self.member, member_id).model_dump(mode="json"))


class Submitted(ReviewerAPI):
    @extend_schema(
        operation_id="projects_submitted_list",
        parameters=[
            _MEMBER,
            OpenApiParameter("log", str, description="Only this log's, by its id."),
            OpenApiParameter("hasty", bool, description="Only with a speed or unread sign."),
            PAGE,
        ],
        responses=page_of(submitted.SubmittedAnnotation),
    )
    def get(self, request: Request, slug: str) -> Response:
        """Submitted annotations, newest first, without their marks."""
        found = submitted.search(self.member, **forms.AnnotationFilter.parse(request.query_params))
        return paged(self, submitted.describe(self.member, rows_on_page(self, found)))


class Review(ReviewerAPI):
    when_archived = True

    @extend_schema(responses={200: review.AnnotationReview, 409: ErrorSerializer})
    def get(self, request: Request, slug: str, annotation_id: int) -> Response:
        """Every submitted version of an annotation. 409 for someone who could still label it."""
        return Response(review.review_of(self.member, annotation_id).model_dump(mode="json"))

    @extend_schema(request=None, responses=review.AnnotationReview)
    def post(self, request: Request, slug: str, annotation_id: int) -> Response:
        """See it anyway, giving up labelling and revising its log for good."""
        found = review.review_of(self.member, annotation_id, confirmed=True)
        return Response(found.model_dump(mode="json"))


class ReturnAnnotation(ReviewerAPI):
    @extend_schema(
        request=NewReturn, responses={200: review.AnnotationReview, 409: ErrorSerializer}
    )
    def post(self, request: Request, slug: str, annotation_id: int) -> Response:
        """Ask its author to revise it. It keeps its vote until they submit again."""
        returns.return_annotation(self.member, annotation_id, **NewReturn.parse(request.data))
        return Response(review.review_of(self.member, annotation_id).model_dump(mode="json"))

    @extend_schema(responses={204: None, 409: ErrorSerializer})
    def delete(self, request: Request, slug: str, annotation_id: int) -> Response:
        """Withdraw what was asked of its author."""
        returns.withdraw_return(self.member, annotation_id)
        return Response(status=204)


class Returns(ReviewerAPI):
    @extend_schema(
        operation_id="projects_returns_list",
        parameters=[PAGE],
        responses=page_of(submitted.WaitingReturn),
    )
    def get(self, request: Request, slug: str) -> Response:
        """The returned annotations that wait for their authors, oldest first."""
        page = rows_on_page(self, submitted.waiting(self.member))
        return paged(self, submitted.describe_waiting(self.member, page))


class Timesheet(ProjectAPI):
    sends_files = True

    @extend_schema(parameters=[_MEMBER, *_DAYS], responses=_CSV)
    def get(self, request: Request, slug: str) -> HttpResponse:
        """Active time by person, day and kind of work, as CSV."""
        return timesheet_file(self.member, request.query_params, own=False)


class OwnTimesheet(Timesheet):
    reading_needs = Needs.MEMBER

    @extend_schema(parameters=_DAYS, responses=_CSV)
    def get(self, request: Request, slug: str) -> HttpResponse:
        """The caller's own timesheet."""
        return timesheet_file(self.member, request.query_params, own=True)
