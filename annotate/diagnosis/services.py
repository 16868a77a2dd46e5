"""A log's diagnoses as a member may see them, and making one with the rules."""

from dataclasses import dataclass

from django.db.models import QuerySet
from django.http import HttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from pydantic import Field

from annotate.comparison.one_log import ComparedRun, describe
from annotate.diagnosis.report import file_of
from annotate.labeling import blindness
from annotate.launching import plans, services
from annotate.logs import storage
from annotate.logs.models import Log
from annotate.projects import audit
from annotate.projects.models import Member, Topic
from annotate.runs import origins, queries, samples
from annotate.runs.models import SCORED, Run, RunSource, RunState
from attribution import logs as values
from attribution.diagnosis import Diagnosis, diagnosis_of
from attribution.labels import Prediction
from attribution.pooling import pool

WHAT = "diagnosis"
_RULES = "rules"
_NAMED = 80


class LogDiagnosis(Diagnosis):
    run: ComparedRun
    working: bool = Field(description="More samples of this log are to come: ask again.")


@dataclass(frozen=True)
class Listed:
    run: Run
    working: bool
    answered: bool
    top: int | None


def only(row: Log) -> QuerySet[Log]:
    return Log.objects.filter(pk=row.pk)


def diagnosed(
    member: Member, run: Run, row: Log, *, confirmed: bool = False
) -> tuple[values.Log, LogDiagnosis]:
    if run.source != RunSource.MADE:
        queries.require_scored(run)
    blindness.reveal(member, only(row), confirmed=confirmed, what=WHAT)
    # Before the samples, so that one that is stored meanwhile is not overlooked.
    to_come = _to_come(run, row)
    made = [_with_origin(run, sample) for sample in samples.each(run, only(row))]
    log = storage.load([row])[0]
    planned = len(to_come | {sample.sample for sample in made})
    found = diagnosis_of(log, made, planned, _cautions(run))
    working = run.state == RunState.WORKING and bool(to_come)
    return log, LogDiagnosis(**dict(found), run=describe(run), working=working)


def download(member: Member, run: Run, row: Log, *, confirmed: bool = False) -> HttpResponse:
    page = file_of([diagnosed(member, run, row, confirmed=confirmed)])
    text = f"Downloaded the diagnosis of {row.name} by the run {run.name}."
    audit.record(Topic.DOWNLOADS, member.user, member.project, text)
    name = f"diagnosis-{slugify(row.name.replace('/', ' '))[:_NAMED] or row.pk}.html"
    disposition = content_disposition_header(as_attachment=True, filename=name)
    return HttpResponse(page, headers={"Content-Disposition": disposition})


def runs_on(row: Log) -> QuerySet[Run]:
    """Those that have tried the log or are about to, the newest first."""
    tried = row.project.runs.filter(pk__in=row.samples.values("run"))
    done = tried.filter(state__in=SCORED) | tried.filter(source=RunSource.MADE)
    return (done | _waiting(row)).order_by("-pk")


def diagnoses_of(member: Member, row: Log) -> list[Listed]:
    blindness.reveal(member, only(row), what=WHAT)
    waiting = set(_waiting(row))
    listed = []
    for run in runs_on(row):
        made = list(samples.each(run, only(row)))
        top = next((each.step for each in pool(made)), None)
        listed.append(Listed(run, run in waiting, any(s.failure is None for s in made), top))
    return listed


def run_rules(member: Member, row: Log) -> Run:
    """A second press while the first still waits leads to the same run."""
    waiting = _waiting(row).filter(method=_RULES, limited=True).first()
    return waiting or services.start(member, plans.Wish(method=_RULES, only=(row.pk,)))


def _waiting(row: Log) -> QuerySet[Run]:
    working = row.project.runs.filter(state=RunState.WORKING)
    return row.project.runs.filter(pk__in=working.filter(tries__log=row).values("pk"))


def _to_come(run: Run, row: Log) -> set[int]:
    tries = run.tries.filter(log=row).values_list("number", "more")
    return {number + later for number, more in tries for later in range(more + 1)}


def _with_origin(run: Run, sample: Prediction) -> Prediction:
    """Whoever brought a run may have said what its samples do not."""
    origin = sample.origin or origins.of_run(run)
    if origin.saw_expected_answer is None:
        origin = origin.model_copy(update={"saw_expected_answer": run.saw_expected_answer})
    return sample.model_copy(update={"origin": origin})


def _cautions(run: Run) -> list[str]:
    cautions = {
        "This run is an invented sample, and no model's result.": run.invented,
        "This run may be for other logs: most of its ids are unknown here.": run.mismatched,
        "These predictions were made elsewhere. Their quotations were looked up here; "
        "all else is their maker's word.": run.source == RunSource.BROUGHT,
        "These samples are pooled from several runs, which may have been made elsewhere.": (
            run.source == RunSource.POOLED
        ),
    }
    return [text for text, applies in cautions.items() if applies]
