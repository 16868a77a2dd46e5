from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.labeling.serializers import ErrorSerializer
from annotate.projects.access import Needs, ReviewerAPI
from annotate.screening import board, comparison, interviews, services, trials
from annotate.screening import serializers as shapes
from annotate.screening.models import Result, Round
from annotate.screening.queries import candidate_for, plan_of, trial_for
from annotate.screening.questions import Question

_FILE = {200: board.CandidateFile, 409: ErrorSerializer}
_REVIEW = {200: comparison.TrialReview, 409: ErrorSerializer}


class ScreeningAPI(ReviewerAPI):
    def file(self, member_id: int) -> Response:
        candidate = candidate_for(self.member, member_id)
        return Response(board.file_of(self.member, candidate).model_dump(mode="json"))

    def review(self, trial_id: int, *, confirmed: bool = False) -> Response:
        trial = trial_for(self.member, trial_id)
        review = comparison.for_reviewer(self.member, trial, confirmed=confirmed)
        return Response(review.model_dump(mode="json"))


class Settings(ScreeningAPI):
    writing_needs = Needs.ADMIN
    serializer_class = shapes.ScreeningPlan

    def get(self, request: Request, slug: str) -> Response:
        """The interview's questions, and how many logs a trial has."""
        return Response(shapes.ScreeningPlan(plan_of(self.member.project)).data)

    @extend_schema(request=shapes.ScreeningPlanChange)
    def patch(self, request: Request, slug: str) -> Response:
        """Change them, for interviews and trials that begin from now on."""
        changes = shapes.ScreeningPlanChange.parse(request.data)
        if "questions" in changes:
            changes["questions"] = [Question(**each) for each in changes["questions"]]
        services.change_plan(self.member, **changes)
        return self.get(request, slug)


class Board(ScreeningAPI):
    @extend_schema(responses=board.Board)
    def get(self, request: Request, slug: str) -> Response:
        """Every candidate, with their stage."""
        return Response(board.board_for(self.member).model_dump(mode="json"))


class OneCandidate(ScreeningAPI):
    @extend_schema(responses=board.CandidateFile)
    def get(self, request: Request, slug: str, member_id: int) -> Response:
        """A candidate's interview, waivers and list of trials."""
        return self.file(member_id)


class BeginInterview(ScreeningAPI):
    @extend_schema(request=None, responses=_FILE)
    def post(self, request: Request, slug: str, member_id: int) -> Response:
        """Begin their interview, to take notes of a conversation."""
        interviews.begin(self.member, candidate_for(self.member, member_id))
        return self.file(member_id)


class Notes(ScreeningAPI):
    @extend_schema(
        request=shapes.InterviewEntry, responses={200: shapes.InterviewEntry, 409: ErrorSerializer}
    )
    def put(self, request: Request, slug: str, member_id: int, number: int) -> Response:
        """Save the caller's notes on a question. The candidate never sees them."""
        candidate = candidate_for(self.member, member_id)
        change = shapes.InterviewEntry.parse(request.data)
        entry = interviews.write(self.member, candidate, number, **change)
        return Response(shapes.InterviewEntry(entry).data)


class DecideInterview(ScreeningAPI):
    @extend_schema(request=shapes.InterviewDecision, responses=_FILE)
    def post(self, request: Request, slug: str, member_id: int) -> Response:
        """Score round one, and pass or reject."""
        candidate = candidate_for(self.member, member_id)
        fields = shapes.InterviewDecision.parse(request.data)
        interviews.decide(self.member, candidate, Result(fields.pop("result")), **fields)
        return self.file(member_id)


class Waivers(ScreeningAPI):
    writing_needs = Needs.ADMIN

    @extend_schema(request=shapes.NewWaiver, responses=_FILE)
    def post(self, request: Request, slug: str, member_id: int) -> Response:
        """Waive one round."""
        candidate = candidate_for(self.member, member_id)
        fields = shapes.NewWaiver.parse(request.data)
        services.waive(self.member, candidate, Round(fields["round"]), fields["reason"])
        return self.file(member_id)


class Reopen(ScreeningAPI):
    writing_needs = Needs.ADMIN

    @extend_schema(request=shapes.Reopening, responses=_FILE)
    def post(self, request: Request, slug: str, member_id: int) -> Response:
        """Undo a rejection."""
        candidate = candidate_for(self.member, member_id)
        services.reopen(self.member, candidate, **shapes.Reopening.parse(request.data))
        return self.file(member_id)


class OneTrial(ScreeningAPI):
    when_archived = True  # to see it; the services refuse changes

    @extend_schema(responses=_REVIEW)
    def get(self, request: Request, slug: str, trial_id: int) -> Response:
        """The marks beside the keys. 409 for someone who could still label these logs."""
        return self.review(trial_id)

    @extend_schema(request=None, responses=comparison.TrialReview)
    def post(self, request: Request, slug: str, trial_id: int) -> Response:
        """See it anyway, giving up labelling its logs for good."""
        return self.review(trial_id, confirmed=True)

    @extend_schema(request=shapes.TrialGrades, responses=_REVIEW)
    def patch(self, request: Request, slug: str, trial_id: int) -> Response:
        """Save grades and feedback without deciding."""
        trial = trial_for(self.member, trial_id)
        trials.review(self.member, trial, **shapes.TrialGrades.parse(request.data))
        return self.review(trial_id)


class Accepted(ScreeningAPI):
    @extend_schema(request=shapes.Acceptance, responses=_REVIEW)
    def put(self, request: Request, slug: str, trial_id: int) -> Response:
        """Accept a mark outside the key as a valid perspective, or take that back."""
        trial = trial_for(self.member, trial_id)
        trials.accept(self.member, trial, **shapes.Acceptance.parse(request.data))
        return self.review(trial_id)


class DecideTrial(ScreeningAPI):
    @extend_schema(request=shapes.TrialDecision, responses=_REVIEW)
    def post(self, request: Request, slug: str, trial_id: int) -> Response:
        """Pass, reject or allow a retry. Grades and feedback left out keep their saved values."""
        trial = trial_for(self.member, trial_id)
        fields = shapes.TrialDecision.parse(request.data)
        trials.review(self.member, trial, result=Result(fields.pop("result")), **fields)
        return self.review(trial_id)
