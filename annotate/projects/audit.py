"""The audit trail. Admins read it while still blind, so no line says what anyone marked."""

from django.db.models import Q, QuerySet

from annotate.projects.models import Event, Project, Topic, User
from annotate.refusals import Forbidden


def record(
    topic: Topic, by: User | str | None, project: Project | None, text: str, note: str = ""
) -> None:
    """Call it in the transaction that does the deed. Without `by`, the operator did it.

    For someone with no account, `by` is a phrase in brackets, which no username can be.
    """
    Event.objects.create(
        project=project,
        project_name=project.name if project else "",
        topic=topic,
        actor=by.username if isinstance(by, User) else by or "",
        text=text,
        note=note,
    )


def of_site(user: User) -> QuerySet[Event]:
    """With the events of accounts, and of projects that have been deleted."""
    if not user.is_superuser:
        raise Forbidden("This is for site admins.")
    return Event.objects.all()


def search(events: QuerySet[Event], topic: str = "", q: str = "") -> QuerySet[Event]:
    if topic:
        events = events.filter(topic=topic)
    if q:
        events = events.filter(Q(actor__iexact=q) | Q(text__icontains=q) | Q(note__icontains=q))
    return events
