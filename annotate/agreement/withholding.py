"""Totals expose nobody, until so few logs are behind them that they say what was marked in one."""

from annotate.agreement.log_sets import Packed, holds
from annotate.labeling import blindness
from annotate.logs.models import Log
from annotate.projects.models import Member
from annotate.refusals import Forbidden

FEWEST_LOGS = 5
_TRIED_FIRST = 20
WHY = (
    f"These rest on fewer than {FEWEST_LOGS} logs, and you could still label or revise one of "
    "them, so they could tell you what others marked."
)


class Withheld(Forbidden):
    code = "withheld"

    def __init__(self) -> None:
        super().__init__(f"The numbers are withheld. {WHY}")


def could_label(member: Member, log_ids: Packed) -> bool:
    """Whether one of these logs, or a copy of one, is still theirs to label, even in a trial."""
    if not member.screened and not member.annotations.exists():
        return False
    logs = member.project.logs
    likely = blindness.at_stake(member, Log.objects.filter(pk__in=_likely(member)))
    # The second reads the whole project, so it is asked only if the first finds none.
    for found in (likely, logs.filter(blindness.secret_from(member), label_version__gt=0)):
        if any(holds(log_ids, pk) for pk in found.values_list("pk", flat=True)):
            return True
    return False


def _likely(member: Member) -> list[int]:
    """Some of their own logs, old and new, and some that are nearly complete."""
    own = member.annotations.values_list("log", flat=True)
    started = member.project.logs.filter(
        retired=False, submitted__range=(2, member.project.annotators_per_log - 1)
    )
    nearly = started.order_by("submitted", "pk").values_list("pk", flat=True)
    lists = (own.order_by("pk"), own.order_by("-pk"), nearly)
    return [pk for each in lists for pk in each[:_TRIED_FIRST]]
