from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.labeling.serializers import ErrorSerializer
from annotate.projects.access import Needs, ProjectAPI
from annotate.screening import comparison, interviews, own, trials
from annotate.screening.serializers import InterviewEntry

_STANDING = {200: own.OwnScreening, 409: ErrorSerializer}


class OwnAPI(ProjectAPI):
    reading_needs = writing_needs = Needs.MEMBER

    def reply(self) -> Response:
        self.member.refresh_from_db()
        return Response(own.screening_of(self.member).model_dump(mode="json"))


class Standing(OwnAPI):
    @extend_schema(responses=own.OwnScreening)
    def get(self, request: Request, slug: str) -> Response:
        """The caller's stage, answers, trials and feedback."""
        return self.reply()


class BeginInterview(OwnAPI):
    @extend_schema(request=None, responses=_STANDING)
    def post(self, request: Request, slug: str) -> Response:
        """Begin round one, which fixes its questions."""
        interviews.begin(self.member, self.member)
        return self.reply()


class Answer(OwnAPI):
    @extend_schema(request=InterviewEntry, responses={200: InterviewEntry, 409: ErrorSerializer})
    def put(self, request: Request, slug: str, number: int) -> Response:
        """Save an answer. Questions count from 1."""
        change = InterviewEntry.parse(request.data)
        entry = interviews.write(self.member, self.member, number, **change)
        return Response(InterviewEntry(entry).data)


class SubmitInterview(OwnAPI):
    @extend_schema(request=None, responses=_STANDING)
    def post(self, request: Request, slug: str) -> Response:
        """Hand the answers to the reviewers."""
        interviews.submit(self.member)
        return self.reply()


class StartTrial(OwnAPI):
    @extend_schema(request=None, responses=_STANDING)
    def post(self, request: Request, slug: str) -> Response:
        """Start round two on fresh logs, or go on with it. 409 if too few logs are fresh."""
        trials.start(self.member)
        return self.reply()


class OwnTrial(OwnAPI):
    @extend_schema(responses={200: comparison.Comparison, 403: ErrorSerializer})
    def get(self, request: Request, slug: str, trial_id: int) -> Response:
        """The key beside the caller's marks, after the result and if the reviewer shows it."""
        _, compared = comparison.for_candidate(self.member, trial_id)
        return Response(compared.model_dump(mode="json"))
