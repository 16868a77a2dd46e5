"""What a reviewer may know of other people's work, without giving up their blindness."""

from django.db.models import Exists, OuterRef, Q, QuerySet

from annotate.labeling import blindness
from annotate.labeling.models import SUBMITTED, Annotation, Exposure
from annotate.projects.access import Needs, require
from annotate.projects.models import Member
from attribution.values import Value


class Who(Value):
    id: int
    pseudonym: str
    name: str | None
    """Only admins are told."""


def who(viewer: Member, member: Member) -> Who:
    name = member.name if viewer.is_admin else None
    return Who(id=member.pk, pseudonym=member.pseudonym, name=name)


def submitted_work(viewer: Member) -> QuerySet[Annotation]:
    """Show its marks, or a count of them on a named log, only where the viewer `knows` it."""
    require(viewer, Needs.REVIEWER)
    return Annotation.objects.filter(SUBMITTED, member__project=viewer.project)


def knows(viewer: Member) -> Q:
    seen = Exposure.objects.filter(member=viewer, log=OuterRef("log"))
    return Q(member=viewer) | Q(Exists(seen))


def safe_to_total(viewer: Member, work: QuerySet[Annotation]) -> QuerySet[Annotation]:
    """A total before and after a submission would say how many marks a named log has."""
    at_stake = blindness.at_stake(viewer, viewer.project.logs.all())
    return work.filter(Q(member=viewer) | ~Q(log__in=at_stake))
