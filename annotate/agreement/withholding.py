"""Totals expose nobody, until so few logs are behind them that they say what was marked in one."""

from collections.abc import Collection

from annotate.labeling import blindness
from annotate.projects.models import Member
from annotate.refusals import Forbidden

FEWEST_LOGS = 5
WHY = (
    f"These rest on fewer than {FEWEST_LOGS} logs, and you could still label or revise one of "
    "them, so they could tell you what others marked."
)


class Withheld(Forbidden):
    code = "withheld"

    def __init__(self) -> None:
        super().__init__(f"The numbers are withheld. {WHY}")


def could_label(member: Member, log_ids: Collection[int]) -> bool:
    """Whether one of these logs, or a copy of one, is still theirs to label, even in a trial."""
    copies = member.project.logs.filter(blindness.secret_from(member), label_version__gt=0)
    return not set(log_ids).isdisjoint(copies.values_list("pk", flat=True))
