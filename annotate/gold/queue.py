"""The logs that wait for review, most disputed first."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Count, Q, QuerySet

from annotate.gold import tallies
from annotate.gold.models import ReviewTally
from annotate.labeling import blindness
from annotate.logs.models import Log
from annotate.projects.access import Needs, require
from annotate.projects.models import Member
from attribution.values import Value

TO_REVIEW, WITHHELD = "to_review", "withheld"
STATES = {
    TO_REVIEW: "To review",
    "stale": "Stale",
    "approved": "Approved",
    "all": "All",
    WITHHELD: "Still yours to label",
}
_HAS = {
    TO_REVIEW: Q(review_tally__unreviewed__gt=0) | Q(review_tally__stale__gt=0),
    "stale": Q(review_tally__stale__gt=0),
    "approved": Q(review_tally__approved__gt=0, review_tally__unreviewed=0, review_tally__stale=0),
    "all": Q(),
}


class StepCounts(Value):
    steps: int
    disputed: int
    """Gold steps that some of the log's readers marked, and others did not."""
    approved: int
    unreviewed: int
    stale: int


class QueuedLog(Value):
    log: str
    annotations: int
    counts: StepCounts | None
    """Null for a log that the caller could still label or revise."""


@dataclass(frozen=True)
class ReviewQueue:
    shown: QuerySet[Log]
    withheld: QuerySet[Log]
    """In the order of import and in no state, since either would say something of their marks."""

    def logs(self, state: str) -> QuerySet[Log]:
        return self.withheld if state == WITHHELD else self.shown.filter(_HAS[state])

    def sizes(self) -> dict[str, int]:
        counts = {f"{state}_logs": Count("pk", filter=has) for state, has in _HAS.items()}
        found = self.shown.aggregate(**counts)
        return {state: found[f"{state}_logs"] for state in _HAS} | {WITHHELD: self.withheld.count()}

    def after(self, log: Log, state: str) -> Log | None:
        """The next in the queue, and after its last the first. `log` must have been revealed."""
        others = self.logs(state).exclude(pk=log.pk)
        own = ReviewTally.objects.filter(log=log).first()
        if state == WITHHELD or own is None:
            return others.filter(pk__gt=log.pk).first() or others.first()
        as_disputed = Q(review_tally__steps__gt=own.steps) | Q(
            review_tally__steps=own.steps, pk__gt=log.pk
        )
        later = Q(review_tally__disputed__lt=own.disputed) | Q(
            as_disputed, review_tally__disputed=own.disputed
        )
        return others.filter(later).first() or others.first()


def queue_of(member: Member, *, incomplete: bool = False) -> ReviewQueue:
    require(member, Needs.STAFF)
    project = member.project
    least = 1 if incomplete else project.annotators_per_log
    in_use = project.logs.filter(retired=False)
    tallies.catch_up(in_use)
    logs = in_use.filter(submitted__gte=least).defer("task", "details")
    secret = blindness.secret_from(member)
    shown = logs.exclude(secret).filter(review_tally__isnull=False).select_related("review_tally")
    return ReviewQueue(
        shown=shown.order_by("-review_tally__disputed", "review_tally__steps", "pk"),
        withheld=logs.filter(secret).order_by("pk"),
    )


def describe(logs: Iterable[Log], state: str) -> list[QueuedLog]:
    return [
        QueuedLog(
            log=log.name,
            annotations=log.submitted,
            counts=None
            if state == WITHHELD
            else StepCounts.model_validate(log.review_tally, from_attributes=True),
        )
        for log in logs
    ]
