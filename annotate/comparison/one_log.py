"""One log beside chosen runs, as a member may see it."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import QuerySet
from django.http import QueryDict
from pydantic import Field

from annotate.labeling import blindness
from annotate.logs import storage
from annotate.logs.models import Log
from annotate.projects.models import Member
from annotate.refusals import Invalid
from annotate.runs import bases, queries, samples
from annotate.runs.models import Run
from attribution import logs as values
from attribution.comparison import LogComparison, compare_log
from attribution.values import Value

MOST_RUNS = 6
_RUNS_UNASKED = 2
WHAT = "results and predictions"


class ComparedRun(Value):
    """Which run the numbers are of, and what a reader must know of it."""

    id: int
    name: str
    invented: bool
    stopped_early: bool
    marks: list[str]
    saw_expected_answer: bool | None


class LogBesideRuns(LogComparison):
    against: str
    described: tuple[ComparedRun, ...] = Field(description="In the order of `runs`.")


@dataclass(frozen=True)
class Choice:
    row: Log
    runs: Sequence[Run]
    basis: bases.Basis

    @property
    def logs(self) -> QuerySet[Log]:
        return Log.objects.filter(pk=self.row.pk)


def describe(run: Run) -> ComparedRun:
    return ComparedRun(
        id=run.pk,
        name=run.name,
        invented=run.invented,
        stopped_early=run.state == "stopped",
        marks=run.marks,
        saw_expected_answer=run.saw_expected_answer,
    )


def runs_covering(row: Log) -> QuerySet[Run]:
    return queries.scored_runs(row.project, row.split)


def run_numbered(row: Log, field: str, number: str) -> Run:
    if not (number.isascii() and number.isdecimal() and len(number) < 10):
        raise Invalid(field, f"{field}: Give a run by its number.")
    run = queries.run_of(row.project, int(number))
    queries.require_scored(run)
    if run.split not in ("", row.split):
        raise Invalid(field, f"The run {run.name} covers only the split {run.split}.")
    return run


def choose(row: Log, query: QueryDict) -> Choice:
    """Unasked: the newest runs that have tried the log, against the first one's basis."""
    numbers = list(dict.fromkeys(query.getlist("run")))
    if len(numbers) > MOST_RUNS:
        raise Invalid("run", f"At most {MOST_RUNS} runs can stand beside a log. Choose fewer.")
    tried = runs_covering(row).filter(pk__in=row.samples.values("run")).order_by("-pk")
    asked = dict.fromkeys(run_numbered(row, "run", number) for number in numbers)
    runs = list(asked or tried[:_RUNS_UNASKED])
    key = query.get("against") or (runs[0].against if runs else bases.offered(row.project)[0].key)
    return Choice(row, runs, bases.named(row.project, key))


def compared(
    member: Member, choice: Choice, *, confirmed: bool = False
) -> tuple[values.Log, LogBesideRuns]:
    blindness.reveal(member, choice.logs, confirmed=confirmed, what=WHAT)
    row, basis = choice.row, choice.basis
    answered = list(basis.each(basis.logs().filter(pk=row.pk), lambda share: None))
    log = answered[0] if answered else storage.load([row])[0].model_copy(update={"references": ()})
    found = compare_log(
        log, {run.name: list(samples.each(run, choice.logs)) for run in choice.runs}
    )
    return log, LogBesideRuns(
        **dict(found) | ({} if answered else {"no_gold": why_no_gold(row, basis)}),
        against=basis.key,
        described=tuple(map(describe, choice.runs)),
    )


def why_no_gold(row: Log, basis: bases.Basis) -> str:
    if basis.release:
        return f"not in {basis.release.name}"
    if row.retired:
        return "retired"
    if not basis.least:
        return "no reference"
    return f"fewer than {basis.least} annotations" if row.submitted else "unlabelled"
