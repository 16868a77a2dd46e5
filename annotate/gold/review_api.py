from collections.abc import Callable
from typing import Any

from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.gold import merge_runs, queue, remerging, reviewing, reviews
from annotate.gold.api import ResultsAPI
from annotate.gold.forms import QueueFilter
from annotate.gold.review_values import LogReview, StepReview
from annotate.labeling.serializers import ErrorSerializer
from annotate.logs.queries import log_of
from annotate.projects.access import Needs, ReviewerAPI
from annotate.projects.paging import PAGE, paged, rows_on_page
from annotate.projects.serializers import Input, TypedText
from annotate.refusals import NotFound
from attribution.labels import Point
from attribution.values import Value

_DECIDED = {200: StepReview, 409: ErrorSerializer}


class QueuePage(Value):
    count: int
    next: str | None
    previous: str | None
    results: list[queue.QueuedLog]
    sizes: dict[str, int]
    """How many logs each `state` has."""


class GoldStepAddress(Input):
    log = TypedText(help_text="The log's id.")
    step = serializers.IntegerField(min_value=0)


class Approval(GoldStepAddress):
    seen = serializers.CharField(help_text="The step's `seen`, from when you read it.")


class EditedPoint(serializers.Serializer[Any]):
    text = TypedText()
    sources = serializers.ListField(child=TypedText(), help_text="Pseudonyms.")


class TextEdit(Approval):
    reason = EditedPoint(many=True)
    ideal_action = EditedPoint(many=True)


class TextChoice(Approval):
    key = serializers.CharField(help_text="Of one of the step's `versions`.")


class NewComment(GoldStepAddress):
    text = TypedText()


class ReviewQueue(ResultsAPI):
    @extend_schema(
        operation_id="projects_review_queue",
        parameters=[
            OpenApiParameter("state", str, enum=list(queue.STATES), default=queue.TO_REVIEW),
            OpenApiParameter("incomplete", bool, description="Also logs that are not complete."),
            PAGE,
        ],
        responses=QueuePage,
    )
    def get(self, request: Request, slug: str) -> Response:
        """Logs, most disputed first. Those that the caller could still label are `withheld`."""
        state, incomplete = QueueFilter.parse(request.query_params)
        found = queue.queue_of(self.member, incomplete=incomplete)
        page = queue.describe(rows_on_page(self, found.logs(state)), state)
        reply = paged(self, page)
        reply.data["sizes"] = found.sizes()
        return reply


class ReviewOfLog(ResultsAPI):
    @extend_schema(responses={200: LogReview, 409: ErrorSerializer})
    def get(self, request: Request, slug: str, log_id: str) -> Response:
        """A log's gold steps with their review. 409 for someone who could still label it."""
        return self._reply(log_id, confirmed=False)

    @extend_schema(request=None, responses=LogReview)
    def post(self, request: Request, slug: str, log_id: str) -> Response:
        """See them anyway, giving up labelling and revising the log for good."""
        return self._reply(log_id, confirmed=True)

    def _reply(self, log_id: str, confirmed: bool) -> Response:
        log = log_of(self.member.project, log_id)
        review = reviews.log_review(self.member, log, confirmed=confirmed)
        return Response(review.model_dump(mode="json"))


class StepAPI(ReviewerAPI):
    """The log is named in the body, since its id may hold anything."""

    def do(self, service: Callable[..., None], fields: dict[str, Any]) -> Response:
        log = log_of(self.member.project, fields.pop("log"))
        service(self.member, log, **fields)
        review = reviews.step_review(self.member, log, fields["step"])
        return Response(review.model_dump(mode="json"))


class Approve(StepAPI):
    @extend_schema(request=Approval, responses=_DECIDED)
    def post(self, request: Request, slug: str) -> Response:
        """Approve a step's texts as they are."""
        return self.do(reviewing.approve, Approval.parse(request.data))


class Unapprove(StepAPI):
    @extend_schema(request=GoldStepAddress, responses=_DECIDED)
    def post(self, request: Request, slug: str) -> Response:
        """Undo an approval. Texts that were edited or chosen stay."""
        return self.do(reviewing.unapprove, GoldStepAddress.parse(request.data))


class Edit(StepAPI):
    @extend_schema(request=TextEdit, responses=_DECIDED)
    def post(self, request: Request, slug: str) -> Response:
        """Replace a step's texts with points that cite every perspective, and approve them."""
        fields = TextEdit.parse(request.data)
        for part in ("reason", "ideal_action"):
            fields[part] = [Point(**point) for point in fields[part]]
        return self.do(reviewing.edit, fields)


class Choose(StepAPI):
    @extend_schema(request=TextChoice, responses=_DECIDED)
    def post(self, request: Request, slug: str) -> Response:
        """Go to the verbatim texts, a model's merge or an earlier version, and approve it."""
        return self.do(reviewing.choose, TextChoice.parse(request.data))


class MergeAgain(StepAPI):
    @extend_schema(request=GoldStepAddress, responses=_DECIDED)
    def post(self, request: Request, slug: str) -> Response:
        """Have the model merge a step again. Its `merging_again` follows the job."""
        return self.do(remerging.request, GoldStepAddress.parse(request.data))


class AddComment(StepAPI):
    @extend_schema(request=NewComment, responses=_DECIDED)
    def post(self, request: Request, slug: str) -> Response:
        """Add to a step's discussion, which annotators and exports never get."""
        return self.do(reviewing.comment, NewComment.parse(request.data))


class ProjectMerge(ReviewerAPI):
    reading_needs = Needs.STAFF

    @extend_schema(responses={200: merge_runs.MergeProgress, 404: ErrorSerializer})
    def get(self, request: Request, slug: str) -> Response:
        """The progress and cost of the latest merge of the whole project."""
        return self._progress()

    @extend_schema(request=None, responses={202: merge_runs.MergeProgress, 409: ErrorSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Merge every step that waits for it, or resume doing so."""
        merge_runs.start(self.member.project)
        return self._progress(status=202)

    @extend_schema(responses={200: merge_runs.MergeProgress, 404: ErrorSerializer})
    def delete(self, request: Request, slug: str) -> Response:
        """Cancel it. What is merged is kept."""
        merge_runs.cancel(self.member.project)
        return self._progress()

    def _progress(self, status: int = 200) -> Response:
        if progress := merge_runs.progress_of(self.member.project):
            return Response(progress.model_dump(mode="json"), status=status)
        raise NotFound("This project has not been merged as a whole yet.")
