"""Sending the logs on which a run's samples disagree most to the front of the queue.

Only priorities change, and only counts come back, so nobody sees a prediction.
"""

from collections import defaultdict

from django.db import transaction
from django.db.models import Count, QuerySet

from annotate.labeling.locks import lock_logs
from annotate.labeling.steering import steer_logs
from annotate.logs.models import Log
from annotate.logs.queries import wanting_labels
from annotate.prelabeling.models import Pick
from annotate.projects import audit, members
from annotate.projects.access import Needs, require, require_unarchived
from annotate.projects.models import Member, Topic
from annotate.refusals import Conflict
from annotate.runs import samples
from annotate.runs.models import Run
from annotate.runs.queries import require_contender
from attribution.counting import counted
from attribution.pooling import disagreement, marked_by
from attribution.values import Value

MOST_LOGS = 1000
HIGH = 1
BIAS = (
    "Logs picked this way are no random sample: they are the ones that this model is least sure "
    "of. Until the others are labelled too, scores and agreement may be biased, for any run."
)


class Picks(Value):
    candidates: int
    """Logs that still want labels and have two or more answered samples."""
    why_not: str
    """Why there is no candidate."""
    picked: int
    waiting: int
    """Picked logs that still want labels and still have high priority."""
    other_high: int
    """Logs that share the front of the queue, having high priority for another reason."""
    warning: str = BIAS


def picks_of(run: Run) -> Picks:
    high = run.project.logs.filter(wanting_labels(run.project), priority=HIGH)
    candidates, waiting = _candidates(run).count(), high.filter(picks__run=run).count()
    return Picks(
        candidates=candidates,
        why_not="" if candidates else _why_none(run),
        picked=run.picks.count(),
        waiting=waiting,
        other_high=high.count() - waiting,
    )


def send_to_front(by: Member, run: Run, logs: int) -> int:
    """It replaces the run's earlier picks. Fewer are sent if the samples disagree on fewer."""
    require(by, Needs.ADMIN)
    require_unarchived(run.project)
    require_contender(run)
    names = _most_disputed(run)[:logs]
    chosen = run.project.logs.filter(name__in=names)
    with transaction.atomic():
        members.lock(run.project)
        lock_logs(chosen | _picked(run))
        _put_back(by, run)
        # A log that another run has raised goes back, in the end, to where it first was.
        raised = Pick.objects.filter(log__in=chosen, log__priority=HIGH)
        before = dict(chosen.values_list("pk", "priority"))
        before |= dict(raised.values_list("log", "priority_before"))
        Pick.objects.bulk_create(
            Pick(run=run, log_id=pk, priority_before=priority) for pk, priority in before.items()
        )
        steer_logs(by, chosen, priority=HIGH)
        which = f"{counted(len(names), 'log')} on which the samples of {run.name} disagree most"
        audit.record(Topic.ASSIGNMENT, by.user, run.project, f"Sent {which} to the front.")
    return len(names)


def undo(by: Member, run: Run) -> None:
    require(by, Needs.ADMIN)
    require_unarchived(run.project)
    with transaction.atomic():
        members.lock(run.project)
        lock_logs(_picked(run))
        _put_back(by, run)


def _put_back(by: Member, run: Run) -> None:
    """A priority that an admin has changed since, or that another run's pick holds, stays."""
    held = Pick.objects.filter(run__project=run.project).exclude(run=run).values("log")
    by_priority = defaultdict(list)
    for pick in run.picks.filter(log__priority=HIGH).exclude(log__in=held):
        if pick.priority_before != HIGH:
            by_priority[pick.priority_before].append(pick.log_id)
    for priority, log_ids in by_priority.items():
        steer_logs(by, Log.objects.filter(pk__in=log_ids), priority=priority)
    run.picks.all().delete()


def _most_disputed(run: Run) -> list[str]:
    """Ties go by the logs' ids."""
    candidates = _candidates(run)
    if not candidates.exists():
        raise Conflict(_why_none(run), code="no_disagreement")
    disputed = sorted(
        (-share, name)
        for name, tries in samples.by_log(run, candidates)
        if (share := disagreement(marked_by(tries)))
    )
    if not disputed:
        raise Conflict(
            "This run’s samples agree on every log that still wants labels.", code="no_disagreement"
        )
    return [name for _, name in disputed]


def _picked(run: Run) -> QuerySet[Log]:
    return run.project.logs.filter(pk__in=run.picks.values("log"))


def _answered_twice(run: Run) -> QuerySet[Log]:
    answered = run.samples.filter(failure="").values("log").annotate(n=Count("pk"))
    return run.project.logs.filter(pk__in=answered.filter(n__gte=2).values("log"))


def _candidates(run: Run) -> QuerySet[Log]:
    return _answered_twice(run).filter(wanting_labels(run.project))


def _why_none(run: Run) -> str:
    if _answered_twice(run).exists():
        return "None of the logs on which this run has several answers still wants labels."
    return (
        "This run has at most one answered sample a log, and one sample cannot disagree with "
        "itself. Make a run with several samples, or pool this one with another."
    )
