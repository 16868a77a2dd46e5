from drf_spectacular.utils import OpenApiParameter, extend_schema
from pydantic import Field
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.comparison import counting, listing, one_log
from annotate.comparison.people import RunAgainstPeople, against_people
from annotate.labeling import blindness
from annotate.labeling.serializers import ErrorSerializer
from annotate.logs.queries import log_of
from annotate.projects.access import StaffAPI
from annotate.projects.paging import PAGE, rows_on_page
from annotate.refusals import Counting
from annotate.runs import reports
from annotate.runs.bases import Basis
from annotate.runs.models import Run
from annotate.runs.queries import run_of
from attribution.values import Value

_AGAINST = OpenApiParameter(
    "against", str, description="live, live:N, references or release:NAME. By default, the run's."
)
_OF_A_LOG = [
    OpenApiParameter("run", int, many=True, description="By default, the two newest to try it."),
    _AGAINST,
]
_OF_A_LIST = [
    _AGAINST,
    OpenApiParameter("bar", str, description="The `bar` of a group, or of a part, of a finding."),
    OpenApiParameter("outcome", str, enum=list(listing.OUTCOMES)),
    OpenApiParameter("order", str, enum=list(filter(None, listing.ORDERS))),
    OpenApiParameter("q", str, description="Part of a log's id."),
    PAGE,
]


class RunLogs(Value):
    run: one_log.ComparedRun
    against: str
    count: int
    next: str | None
    previous: str | None
    hidden: int = Field(description="The run's logs that you could still label, filtered or not.")
    stale: bool
    results: list[listing.ListedLog]


class CompareLog(StaffAPI):
    when_archived = True

    @extend_schema(
        parameters=_OF_A_LOG, responses={200: one_log.LogBesideRuns, 409: ErrorSerializer}
    )
    def get(self, request: Request, slug: str, log_id: str) -> Response:
        """A log's gold beside runs. 409 for someone who could still label it."""
        return self._reply(log_id, confirmed=False)

    @extend_schema(parameters=_OF_A_LOG, request=None, responses=one_log.LogBesideRuns)
    def post(self, request: Request, slug: str, log_id: str) -> Response:
        """See that anyway, giving up labelling and revising the log for good."""
        return self._reply(log_id, confirmed=True)

    def _reply(self, log_id: str, confirmed: bool) -> Response:
        choice = one_log.choose(log_of(self.member.project, log_id), self.request.query_params)
        _, found = one_log.compared(self.member, choice, confirmed=confirmed)
        return Response(found.model_dump(mode="json"))


class _OfARun(StaffAPI):
    def chosen(self, run_id: int) -> tuple[Run, Basis]:
        run = run_of(self.member.project, run_id)
        return run, counting.basis_of(run, self.request.query_params.get("against"))

    def counted(self, run: Run, basis: Basis) -> tuple[counting.Counted, reports.Dated]:
        counted, dated = counting.ask(run, basis)
        return counted or counting.Counted.model_validate_json(dated.fresh()), dated

    def handle_exception(self, exc: Exception) -> Response:
        if isinstance(exc, Counting):
            return Response({"detail": exc.message, "code": exc.code}, status=202)
        return super().handle_exception(exc)


class RunPeople(_OfARun):
    @extend_schema(parameters=[_AGAINST], responses={200: RunAgainstPeople, 202: ErrorSerializer})
    def get(self, request: Request, slug: str, run_id: int) -> Response:
        """How a run differs from the people. 202 while it is first counted: ask again."""
        run, basis = self.chosen(run_id)
        found = against_people(self.member, run, basis, *self.counted(run, basis))
        return Response(found.model_dump(mode="json"))


class LogsOfRun(_OfARun):
    when_archived = True

    @extend_schema(parameters=_OF_A_LIST, responses={200: RunLogs, 202: ErrorSerializer})
    def get(self, request: Request, slug: str, run_id: int) -> Response:
        """What a run found and missed on each log, except those that you could still label."""
        return self._reply(run_id, confirmed=False)

    @extend_schema(
        parameters=_OF_A_LIST, request=None, responses={200: RunLogs, 202: ErrorSerializer}
    )
    def post(self, request: Request, slug: str, run_id: int) -> Response:
        """See every log anyway, giving up labelling and revising all of the run's for good."""
        return self._reply(run_id, confirmed=True)

    def _reply(self, run_id: int, confirmed: bool) -> Response:
        run, basis = self.chosen(run_id)
        filters = listing.filters_in(self.request.query_params)
        if confirmed:
            hidden = listing.hidden_logs(self.member, run)
            blindness.reveal(self.member, hidden, confirmed=True, what=one_log.WHAT)
        counted, dated = self.counted(run, basis)
        found = listing.listing(self.member, counted, filters)
        logs = listing.shown(self.member, counted, rows_on_page(self, found.logs))
        reply = RunLogs(
            **self.get_paginated_response(logs).data,
            run=one_log.describe(run),
            against=basis.key,
            hidden=found.hidden,
            stale=dated.stale,
        )
        return Response(reply.model_dump(mode="json"))
