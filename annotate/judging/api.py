from contextlib import suppress

from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.judging import overview, queries, services, verdicts
from annotate.judging.estimates import JudgeEstimate
from annotate.labeling import blindness
from annotate.labeling.serializers import ErrorSerializer
from annotate.launching.models import LARGEST_BUDGET
from annotate.projects.access import StaffAPI
from annotate.projects.paging import PAGE, paged, rows_on_page
from annotate.projects.serializers import Input
from annotate.refusals import Counting
from annotate.runs.models import Run
from annotate.runs.queries import run_of, scored_run
from attribution.values import Value


class StartJudging(Input):
    model = serializers.CharField(help_text="One of the models that the operator offers.")
    budget_tokens = serializers.IntegerField(
        min_value=1, max_value=LARGEST_BUDGET, help_text="In tokens, from now on."
    )
    retry_missing = serializers.BooleanField(default=False)


class JudgingStatus(Value):
    judging: overview.JudgingProgress | None
    opinion: queries.Opinion | None
    """Null until the judging has ended and its scores are counted."""
    counting: bool
    run_marks: list[str]


class VerdictPage(Value):
    count: int
    next: str | None
    previous: str | None
    results: list[verdicts.JudgedLog]
    withheld: int
    """Logs left out because the caller could still label them."""
    judge: str
    caveats: list[str]
    run_marks: list[str]


class _Totals(StaffAPI):
    def run(self, run_id: int) -> Run:
        run = scored_run(self.member, run_id)
        blindness.reveal(self.member, overview.given_away(self.member, run), what="scores")
        return run


class Judge(_Totals):
    @extend_schema(responses={200: JudgingStatus, 409: ErrorSerializer})
    def get(self, request: Request, slug: str, run_id: int) -> Response:
        """How far the judging is, and the judge's scores, which are a model's opinion."""
        return Response(_status(self.run(run_id)).model_dump(mode="json"))

    @extend_schema(request=StartJudging, responses={202: JudgingStatus, 409: ErrorSerializer})
    def post(self, request: Request, slug: str, run_id: int) -> Response:
        """Start or resume judging. A step that has a verdict is not paid for again."""
        run = self.run(run_id)
        services.start(self.member, run, **StartJudging.parse(request.data))
        return Response(_status(run).model_dump(mode="json"), status=202)


class Cancel(StaffAPI):
    when_archived = True

    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, slug: str, run_id: int) -> Response:
        """Stop judging after the call that is under way."""
        services.cancel(self.member, run_of(self.member.project, run_id))
        return Response(status=204)


class Estimate(_Totals):
    @extend_schema(
        parameters=[OpenApiParameter("model", str, description="By default, the last judge.")],
        responses={200: JudgeEstimate, 409: ErrorSerializer},
    )
    def get(self, request: Request, slug: str, run_id: int) -> Response:
        """The calls and tokens that judging would take. 409 `counting` until it is worked out."""
        run = self.run(run_id)
        last = queries.judging_of(run)
        model = request.query_params.get("model", last.judge if last else "")
        report = overview.estimate(run, model)
        return Response(JudgeEstimate.model_validate_json(report.fresh()).model_dump(mode="json"))


class Verdicts(StaffAPI):
    when_archived = True

    @extend_schema(parameters=[PAGE], responses=VerdictPage)
    def get(self, request: Request, slug: str, run_id: int) -> Response:
        """Each step's verdict, by log, without the logs that the caller could still label."""
        judged = verdicts.judged(scored_run(self.member, run_id))
        shown = judged.show(self.member, rows_on_page(self, judged.open_to(self.member)))
        reply = paged(self, shown)
        reply.data["withheld"] = judged.logs.count() - reply.data["count"]
        reply.data["judge"] = judged.judge
        reply.data["caveats"] = queries.caveats(judged.run, judged.judge)
        reply.data["run_marks"] = judged.run.marks
        return reply

    @extend_schema(request=None, parameters=[PAGE], responses=VerdictPage)
    def post(self, request: Request, slug: str, run_id: int) -> Response:
        """See every verdict anyway, giving up labelling and revising those logs for good."""
        judged = verdicts.judged(scored_run(self.member, run_id))
        blindness.reveal(self.member, judged.logs, confirmed=True, what=verdicts.WHAT)
        return self.get(request, slug, run_id)


def _status(run: Run) -> JudgingStatus:
    judging, opinion = queries.judging_of(run), None
    ended = judging is not None and not judging.under_way
    if ended:
        with suppress(Counting):
            opinion = queries.Opinion.model_validate_json(overview.opinion(run).fresh())
    return JudgingStatus(
        judging=overview.progress_of(judging) if judging else None,
        opinion=opinion,
        counting=ended and opinion is None,
        run_marks=run.marks,
    )
