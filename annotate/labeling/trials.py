"""Trial work is done in the real workspace, takes no slot and is never a vote."""

from collections.abc import Sequence

from django.db import transaction

from annotate.labeling import blindness
from annotate.labeling.assignment import unseen_logs
from annotate.labeling.locks import lock_member
from annotate.labeling.models import Annotation
from annotate.logs.models import Log
from annotate.projects import guidelines
from annotate.projects.models import Member
from annotate.refusals import Conflict


def open_trial(member: Member, logs: Sequence[Log]) -> list[Annotation]:
    """A draft of each log, all of which must be among their `unseen_logs`."""
    with transaction.atomic():
        lock_member(member)
        if unseen_logs(member).filter(pk__in=[log.pk for log in logs]).count() < len(logs):
            raise Conflict(f"{member.name} has already seen one of these logs.")
        guidelines.begin(member)
        return [member.annotations.create(log=log, trial=True) for log in logs]


def close_trial(member: Member, logs: Sequence[Log]) -> None:
    """Feedback can give a key away, so from now on they count as having seen it."""
    blindness.expose(member, member.project.logs.filter(pk__in=[log.pk for log in logs]))
