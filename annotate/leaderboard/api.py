from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.jobs.models import JobState
from annotate.labeling.serializers import ErrorSerializer
from annotate.leaderboard import columns, downloads, queries
from annotate.leaderboard.choices import choose
from annotate.projects.access import StaffAPI
from annotate.refusals import Counting

_BOARD = [
    OpenApiParameter(
        "against",
        description="live, live:N, references or release:NAME. By default, that of most runs.",
    ),
    OpenApiParameter("split", description="Empty for all logs. By default, that of most runs."),
]
_REFUSALS = dict.fromkeys((400, 403, 409), ErrorSerializer)


class ProjectLeaderboard(StaffAPI):
    @extend_schema(
        parameters=_BOARD, responses={200: queries.Leaderboard, 202: ErrorSerializer, **_REFUSALS}
    )
    def get(self, request: Request, slug: str) -> Response:
        """Every run's scores on one basis and split, as last counted.

        202 while it is first counted: ask again, as you should while `stale` is true.
        """
        query = request.query_params
        choice = choose(self.member.project, query.get("against"), query.get("split"))
        dated = queries.ask(choice)
        if dated.job and dated.job.state == JobState.FAILED:
            dated.fresh()  # which refuses, with the cause
        if board := queries.seen_by(self.member, choice, dated):
            return Response(board.model_dump(mode="json"))
        wait = Counting()
        return Response({"detail": wait.message, "code": wait.code}, status=202)


class LeaderboardFile(StaffAPI):
    sends_files = True

    @extend_schema(
        operation_id="projects_leaderboard_file",
        parameters=[
            *_BOARD,
            OpenApiParameter("by", enum=list(columns.TERMS), description="The measure to rank by."),
            OpenApiParameter(
                "suffix",
                str,
                OpenApiParameter.PATH,
                enum=[format.suffix for format in downloads.FORMATS.values()],
            ),
        ],
        responses={
            **{(200, f.content_type): OpenApiTypes.BINARY for f in downloads.FORMATS.values()},
            **_REFUSALS,
        },
    )
    def get(self, request: Request, slug: str, suffix: str) -> HttpResponse:
        """The board as CSV, Markdown or LaTeX. 409 while it is behind: ask again."""
        return downloads.download(self.member, request.query_params, suffix)
