"""Choosing among open logs, so that they are finished early and every pair of people meets.

Always joining the most nearly finished log would keep people who work in step in the same
company for ever. So someone who knows everyone on the started logs better than another colleague
starts a new one, unless as many are under way as there are colleagues.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from django.db.models import Exists, OuterRef, Q, QuerySet

from annotate.labeling.models import VOTE, Annotation
from annotate.labeling.slots import live_claims
from annotate.logs.models import PRIORITIES, Log
from annotate.projects.models import Member

_LOGS_CONSIDERED = 100
_LOGS_REMEMBERED = 200


@dataclass(frozen=True)
class Candidate:
    log_id: int
    people: frozenset[int]
    """Those who have submitted it or hold it."""
    missing: int
    """How many more submissions it is offered for."""


def choose(member: Member, open_logs: QuerySet[Log]) -> int | None:
    rows = _foremost(open_logs, member.project.annotators_per_log)
    if not rows:
        return None
    people = defaultdict(set)
    for log_id, who in (
        _readings().filter(log__in=[row[0] for row in rows]).values_list("log", "member")
    ):
        people[log_id].add(who)
    enough = member.project.annotators_per_log
    candidates = [
        Candidate(pk, frozenset(people[pk]), enough + extra - submitted)
        for pk, _, submitted, extra in rows
    ]
    return best(candidates, _logs_shared(member)).log_id


def best(candidates: Sequence[Candidate], shared: Mapping[int, int]) -> Candidate:
    """`shared` has each colleague, with the number of logs that the chooser has in common."""
    fewest = min(shared.values(), default=0)

    def known(log: Candidate) -> list[int]:
        return [shared[who] - fewest for who in log.people if who in shared] or [0]

    def order(log: Candidate) -> tuple[int, float, int, int]:
        return -len(log.people), sum(known(log)) / len(known(log)), log.missing, log.log_id

    started = [log for log in candidates if log.people]
    fresh = [log for log in candidates if not log.people]
    if new_company := [log for log in started if min(known(log)) == 0]:
        return min(new_company, key=order)
    if fresh and len(started) < max(1, len(shared)):
        return fresh[0]
    return min(started, key=order)


def _foremost(open_logs: QuerySet[Log], enough: int) -> list[tuple[int, int, int, int]]:
    """The most nearly finished of the highest priority.

    Each query reads one stretch of an index, since a single one would walk the complete logs.
    """
    ordered = open_logs.order_by("-priority", "-submitted", "pk").values_list(
        "pk", "priority", "submitted", "extra_opinions"
    )
    extra = list(ordered.filter(extra_opinions__gt=0)[:_LOGS_CONSIDERED])
    for priority in sorted(PRIORITIES, reverse=True):
        usual = ordered.filter(priority=priority, submitted__lt=enough)[:_LOGS_CONSIDERED]
        if rows := {row[0]: row for row in (*extra, *usual) if row[1] == priority}:
            return sorted(rows.values(), key=lambda row: (-row[2], row[0]))[:_LOGS_CONSIDERED]
    return []


def _readings() -> QuerySet[Annotation]:
    return Annotation.objects.filter(VOTE | Q(pk__in=live_claims()))


def _logs_shared(member: Member) -> dict[int, int]:
    """Colleagues are those who may label and have begun to."""
    begun = Exists(Annotation.objects.filter(member=OuterRef("pk"), trial=False))
    others = member.project.members.filter(begun, user__isnull=False).exclude(pk=member.pk)
    recent = _readings().filter(member=member).order_by("-pk").values_list("log", flat=True)
    met = _readings().filter(log__in=list(recent[:_LOGS_REMEMBERED]))
    shared = Counter(met.values_list("member", flat=True))
    return {other.pk: shared[other.pk] for other in others if other.may_label}
