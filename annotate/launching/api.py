from typing import Any, Self, get_args

from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from pydantic import Field, JsonValue
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.labeling.serializers import ErrorSerializer
from annotate.launching import catalogue, forecasts, judges, plans, queries, services, training
from annotate.launching.models import LARGEST_BUDGET
from annotate.logs.queries import log_of
from annotate.projects.access import StaffAPI
from annotate.projects.models import Member
from annotate.projects.paging import PAGE, page_of, paged, rows_on_page
from annotate.projects.serializers import Input
from annotate.runs.models import Run
from annotate.runs.queries import run_of
from attribution.methods import METHODS, Method
from attribution.methods.settings import View
from attribution.values import Value


def _amount(**options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=1, max_value=LARGEST_BUDGET, **options)


class RunWish(Input):
    method = serializers.CharField(help_text=f"One of {', '.join(METHODS)}.")
    models = serializers.ListField(child=serializers.CharField(), required=False, max_length=100)
    samples = serializers.IntegerField(
        required=False, min_value=1, max_value=plans.MOST_SAMPLES, help_text="A log and model."
    )
    split = serializers.CharField(required=False, allow_blank=True)
    logs = serializers.ChoiceField(list(plans.WHICH), required=False)
    against = serializers.CharField(required=False, help_text="By default, the best on offer.")
    temperature = serializers.FloatField(required=False, allow_null=True, min_value=0, max_value=2)
    view = serializers.ChoiceField(get_args(View), required=False)
    show_expected_answer = serializers.BooleanField(required=False)
    options = serializers.DictField(required=False, help_text="As the method's offer lists them.")
    weights = serializers.CharField(required=False, allow_blank=True, help_text="A tuned judge.")
    only = serializers.ListField(
        child=serializers.CharField(trim_whitespace=False),
        required=False,
        allow_empty=False,
        help_text="Ids of logs. The run is then a diagnosis of those, and gets no score.",
    )

    def validate_temperature(self, value: float | None) -> float | None:
        if value is not None and not 0 <= value <= 2:  # NaN passes both of the field's bounds
            raise serializers.ValidationError("This must be a number from 0 to 2.")
        return value


class RunOrder(RunWish):
    name = serializers.CharField(required=False, help_text="Needed, except with `only`.")
    budget_tokens = _amount(required=False, allow_null=True, help_text="Needed with a model.")
    budget_calls = _amount(required=False, allow_null=True)


class RunBudget(Input):
    budget_tokens = _amount(required=False, help_text="For the whole run, with what it has spent.")
    budget_calls = _amount(required=False, allow_null=True, help_text="Null lifts the limit.")


class RunRetry(RunBudget):
    log = serializers.CharField(required=False, help_text="By default, every failed log.")


class MethodOnOffer(Value):
    name: str
    summary: str
    default_samples: int
    needs_model: bool
    prompt_version: str
    options: dict[str, JsonValue] = Field(description="The JSON Schema of each, by its name.")

    @classmethod
    def of(cls, method: Method) -> Self:
        schemas = method.options.model_json_schema()["properties"]
        facts = {name: getattr(method, name) for name in cls.model_fields}
        return cls(**facts | {"options": {n: schemas[n] for n in plans.own_options(method)}})


class RunOffer(Value):
    models: list[str]
    weights: list[str] = Field(description="The tuned judges.")
    methods: list[MethodOnOffer]


_ACCEPTED = {202: queries.RunCalls, 409: ErrorSerializer}
_ZIP: dict[Any, Any] = {(200, "application/zip"): OpenApiTypes.BINARY, 409: ErrorSerializer}


def _calls(member: Member, run: Run, status: int = 200) -> Response:
    return Response(queries.calls_of(member, run).model_dump(mode="json"), status=status)


class NewRun(StaffAPI):
    @extend_schema(responses=RunOffer)
    def get(self, request: Request, slug: str) -> Response:
        """The models and methods that a run can use."""
        methods = [MethodOnOffer.of(method) for method in METHODS.values()]
        offer = RunOffer(models=catalogue.offered(), weights=judges.offered(), methods=methods)
        return Response(offer.model_dump())

    @extend_schema(request=RunOrder, responses=_ACCEPTED)
    def post(self, request: Request, slug: str) -> Response:
        """Start a run. One with a model makes paid calls until it is done or reaches its budget."""
        asked = RunOrder.parse(request.data)
        order = {name: asked.pop(name) for name in asked.keys() - plans.Wish.model_fields.keys()}
        return _calls(self.member, services.start(self.member, plans.Wish(**asked), **order), 202)


class RunEstimate(StaffAPI):
    @extend_schema(request=RunWish, responses=forecasts.Forecast)
    def post(self, request: Request, slug: str) -> Response:
        """The calls and tokens that a run would take. It calls no model and stores nothing."""
        plan = plans.plan_of(self.member.project, plans.Wish(**RunWish.parse(request.data)))
        return Response(forecasts.forecast(plan).model_dump(mode="json"))


class Calls(StaffAPI):
    @extend_schema(responses=queries.RunCalls)
    def get(self, request: Request, slug: str, run_id: int) -> Response:
        """The progress and the spending of a run that was made here."""
        return _calls(self.member, run_of(self.member.project, run_id))


class Cancel(StaffAPI):
    when_archived = True

    @extend_schema(request=None, responses=queries.RunCalls)
    def post(self, request: Request, slug: str, run_id: int) -> Response:
        """Stop a run. It does nothing to one that is not working."""
        run = run_of(self.member.project, run_id)
        services.cancel(self.member, run)
        return _calls(self.member, run)


class Resume(StaffAPI):
    @extend_schema(request=RunBudget, responses=_ACCEPTED)
    def post(self, request: Request, slug: str, run_id: int) -> Response:
        """Go on with a stopped run. No stored reply is paid for again."""
        run = run_of(self.member.project, run_id)
        services.resume(self.member, run, **RunBudget.parse(request.data))
        return _calls(self.member, run, 202)


class Retry(StaffAPI):
    @extend_schema(request=RunRetry, responses=_ACCEPTED)
    def post(self, request: Request, slug: str, run_id: int) -> Response:
        """Make the failed samples again, asking anew only the calls that failed."""
        run, asked = run_of(self.member.project, run_id), RunRetry.parse(request.data)
        log = log_of(run.project, asked.pop("log")) if "log" in asked else None
        services.retry(self.member, run, log, **asked)
        return _calls(self.member, run, 202)


class Failures(StaffAPI):
    @extend_schema(parameters=[PAGE], responses=page_of(queries.FailedLog))
    def get(self, request: Request, slug: str, run_id: int) -> Response:
        """The logs with a failed sample."""
        run = run_of(self.member.project, run_id)
        return paged(self, queries.failures_in(run, rows_on_page(self, queries.failed_logs(run))))


class Weights(StaffAPI):
    when_archived = sends_files = True

    @extend_schema(responses=_ZIP)
    def get(self, request: Request, slug: str, run_id: int) -> FileResponse:
        """A ranker's weights. 409 if the caller could still label a log that it learned from."""
        return training.download(self.member, run_of(self.member.project, run_id))

    @extend_schema(request=None, responses=_ZIP)
    def post(self, request: Request, slug: str, run_id: int) -> FileResponse:
        """Download them anyway, giving up labelling and revising those logs for good."""
        return training.download(self.member, run_of(self.member.project, run_id), confirmed=True)


class Replies(StaffAPI):
    when_archived = True

    @extend_schema(responses={200: queries.FailedReplies, 409: ErrorSerializer})
    def get(self, request: Request, slug: str, run_id: int, log_id: str) -> Response:
        """A log's failed replies. 409 for someone who could still label it."""
        return self._reply(run_id, log_id, confirmed=False)

    @extend_schema(request=None, responses=queries.FailedReplies)
    def post(self, request: Request, slug: str, run_id: int, log_id: str) -> Response:
        """See them anyway, giving up labelling and revising the log for good."""
        return self._reply(run_id, log_id, confirmed=True)

    def _reply(self, run_id: int, log_id: str, confirmed: bool) -> Response:
        project = self.member.project
        run, log = run_of(project, run_id), log_of(project, log_id)
        replies = queries.failed_replies(self.member, run, log, confirmed=confirmed)
        return Response(replies.model_dump(mode="json"))
