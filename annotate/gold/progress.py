"""How far the review of some logs has come."""

from django.db.models import Count, Q, QuerySet, Sum

from annotate.gold import tallies
from annotate.gold.models import ReviewTally
from annotate.logs.models import Log
from attribution.values import Value


class ReviewProgress(Value):
    """Gold steps by their review, and the logs that have an unreviewed or a stale one."""

    steps: int
    approved: int
    unreviewed: int
    stale: int
    logs_unreviewed: int
    logs_stale: int


def review_progress(logs: QuerySet[Log]) -> ReviewProgress:
    """Exact as of now. It may take the locks of logs whose counts are behind."""
    tallies.catch_up(logs)
    sums = ("steps", "approved", "unreviewed", "stale")
    counts = ReviewTally.objects.filter(log__in=logs.values("pk")).aggregate(
        logs_unreviewed=Count("pk", filter=Q(unreviewed__gt=0)),
        logs_stale=Count("pk", filter=Q(stale__gt=0)),
        **{f"all_{name}": Sum(name, default=0) for name in sums},
    )
    return ReviewProgress(**{name.removeprefix("all_"): n for name, n in counts.items()})
