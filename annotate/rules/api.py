from datetime import datetime
from typing import Self, TypeVar

from django.http import HttpResponse
from drf_spectacular.utils import OpenApiParameter, extend_schema
from pydantic import ConfigDict, Field, ValidationError
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.labeling import blindness
from annotate.labeling.serializers import ErrorSerializer
from annotate.projects.access import ReviewerAPI
from annotate.projects.paging import PAGE, page_of, paged, rows_on_page
from annotate.refusals import Counting, Invalid
from annotate.rules import queries, services, trials
from annotate.rules.counting import RuleFigures, RuleHit
from annotate.rules.models import ProjectRule
from annotate.runs import bases
from attribution.methods.rules import Rule
from attribution.methods.rules.files import faults
from attribution.methods.rules.method import BUILT_IN
from attribution.values import Value

Body = TypeVar("Body", bound=Value)


class RuleRecord(Value):
    id: int
    rule: Rule
    revision: int
    on: bool
    changed_at: datetime

    @classmethod
    def of(cls, stored: ProjectRule) -> Self:
        return cls(**{name: getattr(stored, name) for name in cls.model_fields})


class BuiltInRule(Value):
    name: str
    summary: str
    category: str


class RuleList(Value):
    built_in: list[BuiltInRule]
    rules: list[RuleRecord]


class RuleChange(Value):
    model_config = ConfigDict(extra="forbid")

    rule: Rule
    revision: int = Field(description="The one that you edited.")


class RuleSwitch(Value):
    model_config = ConfigDict(extra="forbid")

    on: bool


class RuleTrial(page_of(RuleHit)):  # type: ignore[misc]
    figures: RuleFigures


def _parsed(shape: type[Body], request: Request) -> Body:
    try:
        return shape.model_validate(request.data)
    except ValidationError as failure:
        path, cause = faults(failure)[0]
        field = ".".join(path) or "rule"
        raise Invalid(field, f"{field}: {cause}.") from None


def _reply(stored: ProjectRule, status: int = 200) -> Response:
    return Response(RuleRecord.of(stored).model_dump(mode="json"), status=status)


class Rules(ReviewerAPI):
    pagination_class = None

    @extend_schema(operation_id="projects_rules_list", responses=RuleList)
    def get(self, request: Request, slug: str) -> Response:
        """The built-in rules and the project's own."""
        built_in = [BuiltInRule.model_validate(rule, from_attributes=True) for rule in BUILT_IN]
        rules = [RuleRecord.of(stored) for stored in self.member.project.rules.all()]
        return Response(RuleList(built_in=built_in, rules=rules).model_dump(mode="json"))

    @extend_schema(request=Rule, responses={201: RuleRecord})
    def post(self, request: Request, slug: str) -> Response:
        """Write a rule. It starts switched off."""
        return _reply(services.create(self.member, _parsed(Rule, request)), 201)


class OneRule(ReviewerAPI):
    @extend_schema(responses=RuleRecord)
    def get(self, request: Request, slug: str, rule_id: int) -> Response:
        """One of the project's own rules."""
        return _reply(queries.rule_of(self.member.project, rule_id))

    @extend_schema(request=RuleChange, responses={200: RuleRecord, 409: ErrorSerializer})
    def put(self, request: Request, slug: str, rule_id: int) -> Response:
        """A change switches it off. 409 if it has moved on from that revision."""
        change = _parsed(RuleChange, request)
        return _reply(services.change(self.member, rule_id, change.rule, change.revision))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, slug: str, rule_id: int) -> Response:
        """Delete a rule. Runs that used it are kept."""
        services.delete(self.member, rule_id)
        return Response(status=204)


class Switch(ReviewerAPI):
    @extend_schema(request=RuleSwitch, responses={200: RuleRecord, 409: ErrorSerializer})
    def put(self, request: Request, slug: str, rule_id: int) -> Response:
        """409 until the caller has read the trial of this revision."""
        return _reply(services.switch(self.member, rule_id, on=_parsed(RuleSwitch, request).on))


class Trial(ReviewerAPI):
    when_archived = True

    @extend_schema(
        parameters=[PAGE, OpenApiParameter("against", str)],
        responses={200: RuleTrial, 409: ErrorSerializer},
    )
    def get(self, request: Request, slug: str, rule_id: int) -> Response:
        """Its precision and its first 1,000 hits, on the logs that the caller can no longer label.

        409 while they are being counted.
        """
        stored = queries.rule_of(self.member.project, rule_id)
        basis = trials.basis_for(self.member, request.query_params.get("against"))
        dated, trial = trials.ask(self.member, stored, basis)
        dated.fresh()
        if trial is None:
            raise Counting
        hits = rows_on_page(self, trial.listed)
        trials.show(self.member, stored, trial, hits)
        reply = paged(self, hits)
        reply.data["figures"] = trial.figures.model_dump(mode="json")
        return reply

    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, slug: str, rule_id: int) -> Response:
        """Have it tried on every log, giving up labelling and revising them for good."""
        queries.rule_of(self.member.project, rule_id)
        logs = bases.logs_in(self.member.project)
        blindness.reveal(self.member, logs, confirmed=True, what=trials.WHAT)
        return Response(status=204)


class File(ReviewerAPI):
    sends_files = True

    @extend_schema(responses={200: {"type": "array", "items": {"type": "object"}}})
    def get(self, request: Request, slug: str) -> HttpResponse:
        """The rules that are switched on, as the file that `--rules` reads."""
        return services.download(self.member)
