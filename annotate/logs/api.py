from typing import Any

from drf_spectacular.utils import extend_schema, extend_schema_field, extend_schema_view
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.jobs.serializers import JobSerializer
from annotate.logs import imports, queries, uploads
from annotate.logs.models import Import, ImportKind, Log
from annotate.logs.paging import FoundLogs
from annotate.projects.access import Needs, ProjectAPI
from annotate.projects.serializers import Input
from attribution.formats import log_formats


class LogSummarySerializer(serializers.ModelSerializer[Log]):
    id = serializers.CharField(source="name")
    steps = serializers.IntegerField(source="step_count")
    annotations = serializers.IntegerField(source="submitted")

    class Meta:
        model = Log
        fields = ["id", "split", "task", "steps", "annotations", "retired"]


class LogQuery(serializers.Serializer[Any]):
    q = serializers.CharField(required=False, max_length=500, help_text="In id, task or steps.")
    split = serializers.CharField(required=False)
    state = serializers.ChoiceField(list(queries.STATES), required=False)


class ProgressSerializer(serializers.Serializer[queries.StudyProgress]):
    logs = serializers.IntegerField()
    new = serializers.IntegerField()
    started = serializers.IntegerField()
    complete = serializers.IntegerField()
    retired = serializers.IntegerField()
    annotations = serializers.IntegerField()
    wanted = serializers.IntegerField()
    extra = serializers.IntegerField()


class ImportChoices(Input):
    only_failed = serializers.BooleanField(
        required=False, help_text="Leave out the runs whose source records success."
    )
    mask_credentials = serializers.BooleanField(
        required=False, help_text="Mask what looks like a credential, and keep no original file."
    )


class Upload(ImportChoices):
    preview = serializers.BooleanField(
        default=False, help_text="Only read the files. A POST to the import then stores the logs."
    )
    files = serializers.ListField(child=serializers.FileField(allow_empty_file=True))
    paths = serializers.ListField(
        child=serializers.CharField(trim_whitespace=False),
        required=False,
        help_text="A path for each file, in order. Its folder becomes the log's split.",
    )
    kind = serializers.ChoiceField(ImportKind.choices, default=ImportKind.LOGS.value)
    format = serializers.ChoiceField(list(log_formats()), required=False, allow_blank=True)
    replace = serializers.BooleanField(
        default=False, help_text="Let a label sheet replace annotations that differ."
    )
    confirmed = serializers.BooleanField(
        default=False, help_text="Give up labelling and revising the logs in a label sheet."
    )


class ImportSerializer(serializers.ModelSerializer[Import]):
    job = JobSerializer()
    report = serializers.SerializerMethodField()
    preview = serializers.SerializerMethodField()
    page = serializers.CharField(source="get_absolute_url")

    class Meta:
        model = Import
        fields = ["id", "kind", "job", "previewing", "preview", "report", "page"]

    @extend_schema_field({"type": ["object", "null"], "description": "Set while it waits."})
    def get_preview(self, batch: Import) -> dict[str, Any] | None:
        return batch.preview or None

    @extend_schema_field({"type": ["object", "null"], "description": "Set when the job is done."})
    def get_report(self, batch: Import) -> dict[str, Any] | None:
        report = imports.report_of(batch)
        return report.model_dump(exclude={"offers"}) if report else None


@extend_schema_view(get=extend_schema(parameters=[LogQuery]))
class Logs(ProjectAPI, ListAPIView[Any]):
    """Search and filter the project's logs."""

    reading_needs = Needs.STAFF
    serializer_class = LogSummarySerializer

    def get_queryset(self) -> Any:
        query = LogQuery(data=self.request.query_params)
        query.is_valid(raise_exception=True)
        return FoundLogs(self.member.project, **query.validated_data)


class Progress(ProjectAPI):
    """How many logs are new, in progress, complete and retired."""

    reading_needs = Needs.STAFF
    serializer_class = ProgressSerializer

    def get(self, request: Request, slug: str) -> Response:
        return Response(ProgressSerializer(queries.progress_of(self.member.project)).data)


class Imports(ProjectAPI):
    parser_classes = [MultiPartParser]

    @extend_schema(request=Upload, responses={202: ImportSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Start importing logs or label sheets.

        Whoever uploads a label sheet has seen it, and leaves the pool of the logs in it.
        """
        fields = Upload.parse(request.data)
        files = uploads.input_files(fields.pop("files"), fields.pop("paths", []))
        batch = imports.start_import(
            self.member.project, fields.pop("kind"), files, uploader=self.member, **fields
        )
        return Response(ImportSerializer(batch).data, status=202)


class OneImport(ProjectAPI):
    """An import's progress and, once it is done, its report."""

    serializer_class = ImportSerializer

    def get(self, request: Request, slug: str, import_id: int) -> Response:
        return Response(ImportSerializer(queries.import_of(self.member, import_id)).data)

    @extend_schema(
        operation_id="projects_imports_go_on",
        request=ImportChoices,
        responses={202: ImportSerializer},
    )
    def post(self, request: Request, slug: str, import_id: int) -> Response:
        """Store the logs of a preview."""
        batch = queries.import_of(self.member, import_id)
        imports.go_on(batch, **ImportChoices.parse(request.data))
        return Response(ImportSerializer(batch).data, status=202)

    def delete(self, request: Request, slug: str, import_id: int) -> Response:
        """Undo an import of logs, unless anyone has been given one of them."""
        imports.undo_import(queries.import_of(self.member, import_id), by=self.member.user)
        return Response(status=204)
