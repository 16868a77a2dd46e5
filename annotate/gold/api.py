from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.gold import queries, scores
from annotate.labeling.serializers import ErrorSerializer
from annotate.logs.queries import log_of
from annotate.logs.uploads import input_files
from annotate.projects.access import StaffAPI
from annotate.projects.serializers import Input


class GoldRequest(Input):
    min_annotators = serializers.IntegerField(
        required=False, min_value=1, max_value=1000, help_text="By default, complete logs only."
    )
    confirmed = serializers.BooleanField(
        default=False, help_text="Give up labelling and revising the logs in it."
    )


class ScoreRequest(GoldRequest):
    files = serializers.ListField(
        child=serializers.FileField(), help_text="Predictions. Each file is one run."
    )
    split = serializers.CharField(required=False)


class ResultsAPI(StaffAPI):
    when_archived = True


class LogResults(ResultsAPI):
    @extend_schema(responses={200: queries.LogResults, 409: ErrorSerializer})
    def get(self, request: Request, slug: str, log_id: str) -> Response:
        """A log's ranked gold. 409 for someone who could still label it."""
        return self._reply(log_id, confirmed=False)

    @extend_schema(request=None, responses=queries.LogResults)
    def post(self, request: Request, slug: str, log_id: str) -> Response:
        """See a log's gold anyway, giving up labelling and revising it for good."""
        return self._reply(log_id, confirmed=True)

    def _reply(self, log_id: str, confirmed: bool) -> Response:
        log = log_of(self.member.project, log_id)
        results = queries.log_results(self.member, log, confirmed=confirmed)
        return Response(results.model_dump(mode="json"))


class Score(ResultsAPI):
    parser_classes = [MultiPartParser]

    @extend_schema(request=ScoreRequest, responses={200: scores.Scores, 409: ErrorSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Score predictions against the project's gold as it is now. No run is stored.

        Scores can give the gold away, so this counts as seeing it.
        """
        options = ScoreRequest.parse(request.data)
        files = input_files(options.pop("files"), [])
        return Response(scores.score_runs(self.member, files, **options).model_dump(mode="json"))
