"""The verdicts on named logs, which people get only through `blindness`."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import QuerySet

from annotate.judging import docket, queries
from annotate.labeling import blindness
from annotate.logs.models import Log
from annotate.projects.models import Member
from annotate.refusals import NotFound
from annotate.runs import bases
from annotate.runs.models import Run
from attribution.scoring.judge import Explanation, Verdict
from attribution.values import Value

WHAT = "judge’s verdicts"


class JudgedStep(Value):
    """The scores are a model's opinion. One is null where it is missing or does not apply."""

    step: int
    standing: docket.Standing
    people: Explanation
    predicted: Explanation
    reason: int | None
    ideal_action: int | None
    overall: int | None
    rationale: str
    why_missing: str
    shortened: bool


class JudgedLog(Value):
    log: str
    steps: tuple[JudgedStep, ...]


@dataclass(frozen=True)
class Judged:
    """The logs on which a run's present judge has given a verdict."""

    run: Run
    judge: str
    basis: bases.Basis
    logs: QuerySet[Log]

    def open_to(self, member: Member) -> QuerySet[Log]:
        return self.logs.exclude(blindness.secret_from(member)).only("name").order_by("pk")

    def show(self, member: Member, rows: Sequence[Log]) -> list[JudgedLog]:
        logs = self.logs.filter(pk__in=[row.pk for row in rows])
        blindness.reveal(member, logs, what=WHAT)
        steps: dict[int, list[JudgedStep]] = {row.pk: [] for row in rows}
        for entry in docket.entries(self.run, self.judge, self.basis, logs, lambda fraction: None):
            steps[entry.log_id].append(_step(entry))
        return [JudgedLog(log=row.name, steps=steps[row.pk]) for row in rows]


def judged(run: Run) -> Judged:
    if (judging := queries.judging_of(run)) is None:
        raise NotFound("This run has not been judged. Start that from its Judge tab.")
    basis = bases.named(run.project, run.against)
    with_verdicts = run.verdicts.filter(judge=judging.judge).values("log")
    return Judged(run, judging.judge, basis, basis.logs(run.split).filter(pk__in=with_verdicts))


def _step(entry: docket.Entry) -> JudgedStep:
    verdict = entry.verdict or Verdict()
    return JudgedStep(
        step=entry.case.step,
        standing=entry.standing,
        people=entry.case.people,
        predicted=entry.case.predicted,
        reason=verdict.scores.get("reason"),
        ideal_action=verdict.scores.get("ideal_action"),
        overall=verdict.scores.get("overall"),
        rationale=verdict.rationale,
        why_missing=verdict.why_missing,
        shortened=verdict.shortened,
    )
