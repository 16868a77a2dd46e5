from typing import Any

from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.labeling.serializers import ErrorSerializer
from annotate.logs.uploads import input_files
from annotate.projects.access import StaffAPI
from annotate.projects.paging import PAGE, page_of, paged, rows_on_page
from annotate.runs import bringing, downloads, ensembles, queries, services
from annotate.runs.models import Run
from annotate.runs.serializers import NewEnsemble, RunChange, RunRecord, RunUpload

_FILE: dict[Any, Any] = {(200, "application/jsonl"): OpenApiTypes.BINARY, 409: ErrorSerializer}


class _RunAPI(StaffAPI):
    def reply(self, run: Run, status: int = 200) -> Response:
        return Response(RunRecord.of(run, self.member).model_dump(mode="json"), status=status)


class Runs(_RunAPI):
    parser_classes = [MultiPartParser]

    @extend_schema(
        operation_id="projects_runs_list", parameters=[PAGE], responses=page_of(RunRecord)
    )
    def get(self, request: Request, slug: str) -> Response:
        """The project's runs, newest first."""
        runs = rows_on_page(self, self.member.project.runs.select_related("creator"))
        return paged(self, [RunRecord.of(run, self.member) for run in runs])

    @extend_schema(request=RunUpload, responses={202: RunRecord})
    def post(self, request: Request, slug: str) -> Response:
        """Bring a run. Ask for it until its state is no longer `working`, and read its check."""
        fields = RunUpload.parse(request.data)
        files = input_files(fields.pop("files"), fields.pop("paths", []))
        return self.reply(bringing.bring(self.member.project, files, by=self.member, **fields), 202)


class Ensembles(_RunAPI):
    @extend_schema(request=NewEnsemble, responses={202: RunRecord})
    def post(self, request: Request, slug: str) -> Response:
        """Pool the samples of finished runs into a new run. No model is called."""
        project, fields = self.member.project, NewEnsemble.parse(request.data)
        parts = [queries.run_of(project, run_id) for run_id in sorted(set(fields["runs"]))]
        return self.reply(ensembles.pool(project, parts, name=fields["name"], by=self.member), 202)


class OneRun(_RunAPI):
    @extend_schema(responses=RunRecord)
    def get(self, request: Request, slug: str, run_id: int) -> Response:
        """A run, and how far it has come."""
        return self.reply(queries.run_of(self.member.project, run_id))

    @extend_schema(request=RunChange, responses=RunRecord)
    def patch(self, request: Request, slug: str, run_id: int) -> Response:
        """For whoever added it, and admins. Only a run that was brought can be described anew."""
        run = queries.run_of(self.member.project, run_id)
        services.change(run, self.member, **RunChange.parse(request.data))
        return self.reply(run)

    @extend_schema(responses={204: None, 409: ErrorSerializer})
    def delete(self, request: Request, slug: str, run_id: int) -> Response:
        """For whoever added it, and admins. 409 while it is working."""
        services.delete(queries.run_of(self.member.project, run_id), self.member)
        return Response(status=204)


class Acceptance(_RunAPI):
    @extend_schema(request=None, responses={200: RunRecord, 409: ErrorSerializer})
    def post(self, request: Request, slug: str, run_id: int) -> Response:
        """Score a run that was brought with `ask_first`, in spite of its gaps."""
        bringing.accept(run := queries.run_of(self.member.project, run_id), self.member)
        return self.reply(run)


class Predictions(StaffAPI):
    when_archived = sends_files = True

    @extend_schema(responses=_FILE)
    def get(self, request: Request, slug: str, run_id: int) -> FileResponse:
        """Its samples as JSON Lines. 409 if the caller could still label one of its logs."""
        return downloads.predictions(self.member, queries.run_of(self.member.project, run_id))

    @extend_schema(request=None, responses=_FILE)
    def post(self, request: Request, slug: str, run_id: int) -> FileResponse:
        """Download them anyway, giving up labelling and revising its logs for good."""
        run = queries.run_of(self.member.project, run_id)
        return downloads.predictions(self.member, run, confirmed=True)
