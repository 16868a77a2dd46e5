"""What a reviewer may know of other people's work, without giving up their blindness."""

from django.db.models import Count, Exists, Min, OuterRef, Q, QuerySet

from annotate.labeling.models import Annotation, Exposure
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
    return Annotation.objects.filter(
        member__project=viewer.project, trial=False, submission__isnull=False
    )


def knows(viewer: Member) -> Q:
    seen = Exposure.objects.filter(member=viewer, log=OuterRef("log"))
    return Q(member=viewer) | Q(Exists(seen))


def safe_to_total(viewer: Member, work: QuerySet[Annotation]) -> QuerySet[Annotation]:
    """If only one of a person's annotations is unknown, a total of their marks gives it away."""
    unknown = work.exclude(knows(viewer)).values("member").annotate(n=Count("pk"), one=Min("pk"))
    return work.exclude(pk__in=list(unknown.filter(n=1).values_list("one", flat=True)))
