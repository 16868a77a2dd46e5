"""Each log's counts of gold steps, from which the queue is read, and its `approved` flag."""

from collections import Counter
from collections.abc import Iterable, Sequence

from django.db import transaction
from django.db.models import F, Q, QuerySet

from annotate.gold.assembly import Standing, standings_of
from annotate.gold.models import ReviewTally
from annotate.labeling.locks import lock_logs
from annotate.logs.models import Log

LOGS_AT_ONCE = 50
_COUNTS = ["label_version", "steps", "disputed", "approved", "unreviewed", "stale"]
_SETTLED = Q(
    submitted__gte=F("project__annotators_per_log"),
    review_tally__steps__gt=0,
    review_tally__approved=F("review_tally__steps"),
)


def recount(log_ids: Sequence[int]) -> None:
    for start in range(0, len(log_ids), LOGS_AT_ONCE):
        with transaction.atomic():
            locked = lock_logs(Log.objects.filter(pk__in=log_ids[start : start + LOGS_AT_ONCE]))
            logs = Log.objects.filter(pk__in=locked)
            rows = list(logs.only("step_count", "label_version"))
            steps = standings_of(rows)
            ReviewTally.objects.bulk_create(
                [_tally(row, steps[row.pk].values()) for row in rows],
                update_conflicts=True,
                unique_fields=["log"],
                update_fields=_COUNTS,
            )
            logs.filter(_SETTLED, approved=False).update(approved=True)
            logs.filter(~_SETTLED, approved=True).update(approved=False)


def catch_up(logs: QuerySet[Log]) -> None:
    """Recount those whose votes, or whose project's target, changed after they were counted."""
    behind = (
        Q(review_tally__isnull=True, submitted__gt=0)
        | Q(review_tally__label_version__lt=F("label_version"))
        | Q(_SETTLED, approved=False)
        | Q(~_SETTLED, approved=True)
    )
    recount(list(logs.filter(behind).order_by("pk").values_list("pk", flat=True)))


def _tally(row: Log, standings: Iterable[Standing]) -> ReviewTally:
    steps = [standing.gold for standing in standings]
    reviews = Counter(step.review for step in steps)
    return ReviewTally(
        log=row,
        label_version=row.label_version,
        steps=len(steps),
        disputed=sum(step.consensus < 1 for step in steps),
        approved=reviews["approved"],
        unreviewed=reviews["unreviewed"],
        stale=reviews["stale"],
    )
