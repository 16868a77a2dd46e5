from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.agreement import queries
from annotate.projects.access import StaffAPI


class ProjectAgreement(StaffAPI):
    @extend_schema(responses=queries.DatedAgreement)
    def get(self, request: Request, slug: str) -> Response:
        """The latest snapshot of the project's agreement, under pseudonyms."""
        return Response(queries.agreement_of(self.member.project).model_dump(mode="json"))
