"""Usernames that people choose for themselves."""

from django.db import connection

from annotate.projects.models import Member, Project, User


def lock() -> None:
    """New accounts take turns, since there is no row yet to lock. Take it before a project's."""
    if connection.vendor == "postgresql":
        connection.cursor().execute("LOCK TABLE projects_user IN SHARE ROW EXCLUSIVE MODE")


def on_a_sheet(name: str, project: Project | None = None) -> bool:
    """Whether an account of this name, once added, would be handed someone's imported labels."""
    holders = Member.objects.filter(user=None, project__deleted=False)
    if project:
        holders = holders.filter(project=project)
    known = map(str.casefold, holders.values_list("name", flat=True))
    return User.normalize_username(name).casefold() in known
