from typing import Any

from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.gold.api import GoldRequest, ResultsAPI
from annotate.jobs.serializers import JobSerializer
from annotate.labeling.serializers import ErrorSerializer
from annotate.releases import downloads, exports
from annotate.releases.models import Export
from attribution.datasets import FORMATS

_TYPES = sorted({each.media_type for each in FORMATS.values()})
FILE: dict[Any, Any] = {(200, kind): OpenApiTypes.BINARY for kind in _TYPES}
FILE[409] = ErrorSerializer


class NewExport(GoldRequest):
    format = serializers.CharField(default="jsonl", help_text=f"One of {', '.join(FORMATS)}.")


class ExportSerializer(serializers.ModelSerializer[Export]):
    job = JobSerializer()
    contents = serializers.DictField(
        source="job.result",
        allow_null=True,
        help_text="Once it is done: `logs`, `left_out`, `left_out_annotators` and `warnings`.",
    )

    class Meta:
        model = Export
        fields = ["id", "format", "min_annotators", "job", "contents"]


class FileAPI(ResultsAPI):
    sends_files = True


class Exports(ResultsAPI):
    @extend_schema(request=NewExport, responses={202: ExportSerializer, 409: ErrorSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Start writing the live gold."""
        export = exports.start_export(self.member, **NewExport.parse(request.data))
        return Response(ExportSerializer(export).data, status=202)


class OneExport(ResultsAPI):
    """The progress of one of the caller's exports."""

    serializer_class = ExportSerializer

    def get(self, request: Request, slug: str, export_id: int) -> Response:
        return Response(ExportSerializer(exports.own_export(self.member, export_id)).data)


class ExportFile(FileAPI):
    @extend_schema(responses=FILE)
    def get(self, request: Request, slug: str, export_id: int) -> FileResponse:
        """The file, once the export's job is done. A folder comes as a zip."""
        return downloads.of_export(self.member, export_id)
