"""What other apps' pages show of a person's screening."""

from django import template

from annotate.projects.models import Member
from annotate.screening import own
from annotate.screening.models import Interview, Waiver

register = template.Library()
register.simple_tag(own.screening_of)


@register.filter
def has_screening(member: Member) -> bool:
    """Whether they have any to do, or to look back on. A trial follows one of these two."""
    rows = (Interview.objects.filter(member=member), Waiver.objects.filter(member=member))
    expected = not member.screened and not member.is_staff  # staff begin from the overview
    return expected or any(each.exists() for each in rows)
