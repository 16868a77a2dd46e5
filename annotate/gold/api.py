from typing import Any

from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.gold import exports, queries, scores
from annotate.gold.models import Export
from annotate.gold.views import export_file
from annotate.jobs.serializers import JobSerializer
from annotate.labeling.serializers import ErrorSerializer
from annotate.logs.queries import log_of
from annotate.logs.uploads import input_files
from annotate.projects.access import StaffAPI
from annotate.projects.serializers import Input


class NewExport(Input):
    min_annotators = serializers.IntegerField(
        required=False, min_value=1, max_value=1000, help_text="By default, complete logs only."
    )
    confirmed = serializers.BooleanField(
        default=False, help_text="Give up labelling and revising the logs in it."
    )


class ExportSerializer(serializers.ModelSerializer[Export]):
    job = JobSerializer()
    contents = serializers.JSONField(
        source="job.result", allow_null=True, help_text="`logs` and `left_out`, once it is done."
    )

    class Meta:
        model = Export
        fields = ["id", "min_annotators", "job", "contents"]


class ScoreRequest(NewExport):
    files = serializers.ListField(
        child=serializers.FileField(), help_text="Predictions. Each file is one run."
    )
    split = serializers.CharField(required=False)


class ResultsAPI(StaffAPI):
    when_archived = True


class ProjectAgreement(ResultsAPI):
    @extend_schema(responses=queries.DatedAgreement)
    def get(self, request: Request, slug: str) -> Response:
        """The latest snapshot of the project's agreement, under pseudonyms."""
        return Response(queries.agreement_of(self.member.project).model_dump(mode="json"))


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


class Exports(ResultsAPI):
    @extend_schema(request=NewExport, responses={202: ExportSerializer, 409: ErrorSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Start writing the gold as JSON Lines."""
        export = exports.start_export(self.member, **NewExport.parse(request.data))
        return Response(ExportSerializer(export).data, status=202)


class OneExport(ResultsAPI):
    """The progress of one of the caller's exports."""

    serializer_class = ExportSerializer

    def get(self, request: Request, slug: str, export_id: int) -> Response:
        return Response(ExportSerializer(queries.own_export(self.member, export_id)).data)


class ExportFile(ResultsAPI):
    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        return super().perform_content_negotiation(request, force=True)  # whatever they accept

    @extend_schema(
        responses={(200, "application/jsonl"): OpenApiTypes.BINARY, 409: ErrorSerializer}
    )
    def get(self, request: Request, slug: str, export_id: int) -> FileResponse:
        """The file, once the export's job is done."""
        return export_file(self.member, export_id)
