"""Which logs a run can label, and how well it does on those that people have labelled."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import QuerySet
from django.utils import timezone

from annotate.gold.selection import RETIRED
from annotate.jobs.running import Progress
from annotate.labeling.queries import left_out_labels
from annotate.logs.models import Log
from annotate.runs import bases, reports, samples
from annotate.runs.models import Run
from attribution.pooling import pool
from attribution.scoring import score
from attribution.values import Statistic, Value

HEADLINE = ("ndcg@5", "vote_ndcg@5", "step_accuracy", "agent_accuracy")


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
        RETIRED: run.project.logs.count() - in_use.count(),
        "outside the run’s split": in_use.count() - covered.count(),
    }
    return Unreached(logs, {why: n for why, n in reasons.items() if n})


def scored_logs(run: Run) -> QuerySet[Log]:
    return bases.named(run.project, run.against).logs(run.split)


def measure(run: Run, progress: Progress) -> Measured:
    basis, now = bases.named(run.project, run.against), timezone.now()
    if not (gold := basis.outlines(run.split, progress)):
        return _unmeasured(f"There is no log to score it on in {basis.label}.")
    logs = basis.logs(run.split)
    report = score(gold, {run.name: list(samples.each(run, logs))})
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
        left_out_annotators=left_out_labels(run.project, log__in=logs) if basis.least else {},
        metrics={name: row.metrics[name] for name in HEADLINE},
        best_baseline={
            name: max(each.metrics[name].value or 0 for each in report.baselines)
            for name in HEADLINE
        },
        measured_at=now,
    )
    return Measured(score=measured, why_no_score=None)


def summarise(run: Run, progress: Progress) -> ModelLabels:
    chosen = unreached(run)
    counts = {"logs": chosen.logs.count(), "left_out": chosen.left_out}
    return ModelLabels(**dict(measure(run, progress)), **counts, run_marks=run.marks)


def summary(run: Run) -> reports.Dated:
    """`summarise`, by a job. Any new vote can change which logs are unreached."""
    votes = bases.named(run.project, bases.LIVE).version()
    inputs = reports.inputs(bases.named(run.project, run.against), [run], votes)
    return reports.ask(run.project, "prelabeling.summary", inputs, run_id=run.pk)


def _unmeasured(reason: str) -> Measured:
    return Measured(score=None, why_no_score=reason)
