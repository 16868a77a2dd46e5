"""What other apps' pages show of a person's screening."""

from django import template

from annotate.projects.models import Member, Screening
from annotate.screening import own
from annotate.screening.models import Interview, Waiver

register = template.Library()
register.simple_tag(own.screening_of)


@register.filter
def has_screening(member: Member) -> bool:
    """Whether they have any to do, or to look back on. A trial follows one of these two."""
    rows = (Interview.objects.filter(member=member), Waiver.objects.filter(member=member))
    return member.screening != Screening.WAIVED or any(each.exists() for each in rows)
