"""Who has or had which log. It says nothing of what they marked, so a blind admin may read it."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from django.db.models import Q

from annotate.labeling.models import Annotation, State
from annotate.labeling.slots import live_claims
from annotate.logs.models import Log
from annotate.projects.models import Member
from annotate.refusals import Invalid


class Holding(StrEnum):
    SUBMITTED = "submitted"
    WORKING = "working"
    ASSIGNED = "assigned"
    LAPSED = "lapsed"
    RELEASED = "released"
    SKIPPED = "skipped"
    TRIAL = "trial"
    LEFT_OUT = "left_out"


@dataclass(frozen=True)
class Holder:
    member: Member
    holding: Holding

    @property
    def has_slot(self) -> bool:
        return self.holding in (Holding.WORKING, Holding.ASSIGNED)


def holders_of(logs: Iterable[Log]) -> defaultdict[int, list[Holder]]:
    rows = Annotation.objects.filter(log__in=[log.pk for log in logs]).select_related("member")
    found = defaultdict(list)
    for annotation in rows.defer("read", "skip_reason").order_by("pk"):
        found[annotation.log_id].append(Holder(annotation.member, _holding(annotation)))
    return found


def with_person(who: str) -> Q:
    """Logs that were ever given to the member with this id, or with "held", that anyone holds."""
    if not who:
        return Q()
    if who == "held":
        return Q(pk__in=live_claims().values("log"))
    if not re.fullmatch("[0-9]{1,18}", who):
        raise Invalid("who", "who: give a member's id, or “held”.")
    return Q(pk__in=Annotation.objects.filter(member=int(who)).values("log"))


def _holding(annotation: Annotation) -> Holding:
    if annotation.trial:
        return Holding.TRIAL
    if annotation.submission_id:
        return Holding.LEFT_OUT if annotation.member.left_out else Holding.SUBMITTED
    if annotation.state == State.SKIPPED:
        return Holding.SKIPPED
    if annotation.claimed:
        return Holding.ASSIGNED if annotation.assigned else Holding.WORKING
    return Holding.RELEASED if annotation.released else Holding.LAPSED
