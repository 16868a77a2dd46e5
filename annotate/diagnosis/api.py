from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.diagnosis import services
from annotate.labeling.serializers import ErrorSerializer
from annotate.logs.models import Log
from annotate.logs.queries import log_of
from annotate.projects.access import StaffAPI
from annotate.runs.models import Run
from annotate.runs.queries import run_of

_FILE = {(200, "text/html"): OpenApiTypes.BINARY}


class _OfALog(StaffAPI):
    when_archived = True

    def chosen(self, run_id: int, log_id: str) -> tuple[Run, Log]:
        return run_of(self.member.project, run_id), log_of(self.member.project, log_id)


class DiagnosisOfLog(_OfALog):
    @extend_schema(responses={200: services.LogDiagnosis, 409: ErrorSerializer})
    def get(self, request: Request, slug: str, run_id: int, log_id: str) -> Response:
        """Why a run blames the steps of a log. 409 for someone who could still label it."""
        _, found = services.diagnosed(self.member, *self.chosen(run_id, log_id))
        return Response(found.model_dump(mode="json"))

    @extend_schema(request=None, responses=services.LogDiagnosis)
    def post(self, request: Request, slug: str, run_id: int, log_id: str) -> Response:
        """See that anyway, giving up labelling and revising the log for good."""
        _, found = services.diagnosed(self.member, *self.chosen(run_id, log_id), confirmed=True)
        return Response(found.model_dump(mode="json"))


class DiagnosisFile(_OfALog):
    sends_files = True

    @extend_schema(responses=_FILE)
    def get(self, request: Request, slug: str, run_id: int, log_id: str) -> HttpResponse:
        """A diagnosis as one HTML file. 409 for someone who could still label the log."""
        return services.download(self.member, *self.chosen(run_id, log_id))

    @extend_schema(request=None, responses=_FILE)
    def post(self, request: Request, slug: str, run_id: int, log_id: str) -> HttpResponse:
        """Download it anyway, giving up labelling and revising the log for good."""
        return services.download(self.member, *self.chosen(run_id, log_id), confirmed=True)
