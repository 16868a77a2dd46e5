"""Active time by person, day and kind of work. It names no log."""

from datetime import date

from django.db.models import Case, Count, Sum, Value, When

from annotate.labeling.models import State, WorkDay
from annotate.projects import audit
from annotate.projects.access import Needs, require
from annotate.projects.models import Member, Topic
from annotate.refusals import Invalid
from attribution.formats.spreadsheet import csv_lines

_HEADER = ["name", "pseudonym", "day_utc", "work", "logs", "seconds", "hours"]
_WORK = Case(
    When(annotation__trial=True, then=Value("trial")),
    When(annotation__submission__isnull=False, then=Value("submitted")),
    When(annotation__state=State.SKIPPED, then=Value("skipped")),
    default=Value("unsubmitted"),
)


def timesheet(
    by: Member, of: Member | None, *, since: date | None = None, until: date | None = None
) -> bytes:
    """A CSV file of one person's time, or everyone's. Both of its dates are included."""
    if of != by:
        require(by, Needs.ADMIN)
    if since and until and until < since:
        raise Invalid("until", f"The last day, {until}, is before the first, {since}.")
    days = WorkDay.objects.filter(
        annotation__member__in=[of] if of else by.project.members.all(),
        day__range=(since or date.min, until or date.max),
    )
    columns = ("annotation__member__name", "annotation__member__pseudonym", "day", "work")
    totals = days.annotate(work=_WORK).values_list(*columns).annotate(Count("pk"), Sum("seconds"))
    rows = (
        (name, pseudonym, day.isoformat(), work, logs, round(seconds, 3), round(seconds / 3600, 4))
        for name, pseudonym, day, work, logs, seconds in totals.order_by(*columns)
    )
    content = b"".join(csv_lines(_HEADER, rows))
    span = (f" from {since}" if since else "") + (f" until {until}" if until else "")
    text = f"Downloaded the timesheet of {of.name if of else 'everyone'}{span}."
    audit.record(Topic.DOWNLOADS, by.user, by.project, text)
    return content
