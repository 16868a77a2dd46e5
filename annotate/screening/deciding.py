"""What every decision about a candidate has in common."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.utils import timezone

from annotate.projects import audit, members
from annotate.projects.access import require_unarchived
from annotate.projects.models import Member, Screening, Topic
from annotate.refusals import Conflict
from annotate.screening.models import Decided, Result, Round
from annotate.screening.queries import require_may_review
from annotate.screening.standing import Standing, standing_of


@contextmanager
def deciding(by: Member, candidate: Member) -> Iterator[Standing]:
    """Decisions take turns. The one that clears the last round lets the candidate label."""
    require_may_review(by, candidate)
    require_unarchived(by.project)
    with members.changing(candidate) as candidate:
        yield standing_of(candidate)
        after = standing_of(candidate)
        if not candidate.screened and not after.rounds_left:
            candidate.screening = Screening.CLEARED if after.waivers else Screening.PASSED
            record(by, f"Completed the screening of {candidate.name}, who may now label.")


def require_in(standing: Standing, round: Round) -> None:
    name = standing.member.name
    if standing.member.screened:
        raise Conflict(f"{name} is already screened.", code="screened")
    if standing.cleared(round):
        raise Conflict(f"{name} has already cleared {round.label}.", code="cleared")
    if standing.round != round:
        raise Conflict(f"{name} has not cleared round one yet.", code="too_early")
    if standing.rejection:
        raise Conflict(f"{name} was rejected in {round.label}.", code="rejected")


def require_undecided(row: Decided) -> None:
    if row.result and row.reviewer:
        raise Conflict(
            f"{row.reviewer.name} has already decided this ({row.result}), and that stands.",
            code="decided",
        )


def conclude(row: Decided, by: Member, result: Result) -> None:
    row.result, row.reviewer, row.decided_at = result, by, timezone.now()
    row.save()


def record(by: Member, text: str, reason: str = "") -> None:
    audit.record(Topic.SCREENING, by.user, by.project, text, reason)
