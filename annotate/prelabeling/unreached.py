"""Which logs a run can label, and how well it does on those that people have labelled."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import QuerySet
from django.utils import timezone

from annotate.gold.selection import RETIRED
from annotate.jobs.running import Progress
from annotate.logs.models import Log
from annotate.runs import bases, reports, samples
from annotate.runs.models import Run
from annotate.runs.withholding import Behind
from attribution import logs as values
from attribution.labels import Prediction
from attribution.pooling import pool
from attribution.scoring import score
from attribution.scoring.measures import HEADLINES
from attribution.values import Statistic, Value


class MeasuredScore(Value):
    against: str
    basis: str
    logs: int
    predicted: int
    """Those of the logs with a usable prediction. The others score 0."""
    left_out: dict[str, int]
    left_out_annotators: dict[str, int]
    metrics: dict[str, Statistic]
    best_baseline: dict[str, float]
    """For each measure, the best score of a guess that reads nothing."""
    measured_at: datetime


class Measured(Value):
    score: MeasuredScore | None
    why_no_score: str | None


class ModelLabels(Measured):
    run_marks: list[str]
    logs: int
    left_out: dict[str, int]


class Summary(ModelLabels):
    few: tuple[int, ...]
    """The row numbers of any logs so few that the score could speak of one of them."""


@dataclass(frozen=True)
class Unreached:
    logs: QuerySet[Log]
    left_out: dict[str, int]


def unreached(run: Run) -> Unreached:
    """The logs without a submitted annotation for which the run names a step that exists."""
    in_use, covered = bases.logs_in(run.project), bases.logs_in(run.project, run.split)
    unlabelled = covered.filter(submitted=0)
    tried = unlabelled.filter(pk__in=run.samples.filter(failure="").values("log"))
    sizes = dict(tried.values_list("name", "step_count"))
    unusable = [
        name
        for name, tries in samples.by_log(run, tried)
        if not any(0 <= each.step < sizes.get(name, 0) for each in pool(tries))
    ]
    logs = tried.exclude(name__in=unusable)
    reasons = {
        "people labelled them": covered.count() - unlabelled.count(),
        "no usable prediction": unlabelled.count() - logs.count(),
        RETIRED: run.project.logs.filter(synthetic=False).count() - in_use.count(),
        "outside the run’s split": in_use.count() - covered.count(),
    }
    return Unreached(logs, {why: n for why, n in reasons.items() if n})


def measure(run: Run, progress: Progress) -> Measured:
    return _measure(run, progress)[0]


def _measure(run: Run, progress: Progress) -> tuple[Measured, tuple[int, ...]]:
    basis = bases.named(run.project, run.against)
    logs, gold = basis.logs(run.split), basis.outlines(run.split, progress)
    tries = list(samples.each(run, logs))
    return _score(run, basis, gold, tries), Behind(logs, gold).few(tries)


def _score(
    run: Run, basis: bases.Basis, gold: list[values.Log], tries: list[Prediction]
) -> Measured:
    if not gold:
        return _unmeasured(f"There is no log to score it on in {basis.label}.")
    report = score(gold, {run.name: tries})
    [row] = report.runs
    if not row.logs:
        return _unmeasured(f"No log has a marked step in {basis.label}.")
    if len(row.coverage.missing_logs) == row.logs:
        return _unmeasured(f"The run was not tried on any log that is scored in {basis.label}.")
    measured = MeasuredScore(
        against=basis.key,
        basis=basis.label,
        logs=row.logs,
        predicted=row.predicted,
        left_out=basis.left_out(run.split) | report.left_out,
        left_out_annotators=basis.left_out_annotators(run.split),
        metrics={name: row.metrics[name] for name in HEADLINES},
        best_baseline={
            name: max(each.metrics[name].value or 0 for each in report.baselines)
            for name in HEADLINES
        },
        measured_at=timezone.now(),
    )
    return Measured(score=measured, why_no_score=None)


def summarise(run: Run, progress: Progress) -> Summary:
    chosen, (measured, few) = unreached(run), _measure(run, progress)
    counts = {"logs": chosen.logs.count(), "left_out": chosen.left_out}
    return Summary(**dict(measured), **counts, run_marks=run.marks, few=few)


def summary(run: Run) -> reports.Dated:
    """`summarise`, by a job. Any new vote can change which logs are unreached."""
    votes = bases.named(run.project, bases.LIVE).version()
    inputs = reports.inputs(bases.named(run.project, run.against), [run], votes)
    return reports.ask(run.project, "prelabeling.summary", inputs, run_id=run.pk)


def _unmeasured(reason: str) -> Measured:
    return Measured(score=None, why_no_score=reason)
