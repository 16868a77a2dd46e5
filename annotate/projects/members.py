"""Who is in a project, and as what."""

from collections.abc import Iterable

from django.db import transaction

from annotate.jobs.services import enqueue
from annotate.projects import accounts
from annotate.projects.models import Member, Project, Role, Screening, User
from annotate.refusals import Conflict, Invalid


def lock(project: Project) -> None:
    """Changes to a project's lists take turns."""
    Project.objects.select_for_update(no_key=True).only("pk").get(pk=project.pk)


def enrol(project: Project, name: str, password: str, role: Role, screened: bool) -> Member:
    """Add someone by name, with a new account if they have none."""
    with transaction.atomic():
        user = accounts.find_user(name)
        if user is None:
            if not password:
                raise Invalid("password", f"{name} has no account yet, so it needs a password.")
            accounts.require_strong(password, name)
            user = accounts.create_user(name, password)
        elif password:
            raise Invalid("password", f"{name} already has an account. Leave the password empty.")
        if project.members.filter(user=user, removed=False).exists():
            raise Invalid("name", f"{name} is already a member.")
        return add_member(project, user, role, screened=screened)


def add_member(project: Project, user: User, role: Role, *, screened: bool = False) -> Member:
    """Someone who was here before, or whom a label sheet named, gets their labels back."""
    with transaction.atomic():
        lock(project)
        member = members_named(project, [user.username])[user.username]
        member.user = user
        member.save()
        return change_member(member, role=role, screened=screened or None, removed=False)


def change_member(
    member: Member,
    *,
    role: Role | None = None,
    screened: bool | None = None,
    removed: bool | None = None,
) -> Member:
    """A removed person's labels stay, under their pseudonym."""
    with transaction.atomic():
        lock(member.project)
        admins = member.project.members.filter(role=Role.ADMIN, removed=False, user__isnull=False)
        had_admin = admins.exists()
        member = member.project.members.get(pk=member.pk)
        if member.screened and (screened is False or removed):
            enqueue("labeling.release", member_id=member.pk)
        if role is not None:
            member.role = role
        if screened is not None:
            member.screening = Screening.WAIVED if screened else Screening.PENDING
        if removed is not None:
            member.removed = removed
        member.save()
        if had_admin and not admins.exists():
            raise Conflict("A project needs an admin. Make someone else an admin first.")
    return member


def members_named(project: Project, names: Iterable[str]) -> dict[str, Member]:
    """Case is ignored, and a new name becomes a member who cannot sign in. Hold the lock."""
    known = {member.name.casefold(): member for member in project.members.all()}
    found = {}
    for name in names:
        if name.casefold() not in known:
            known[name.casefold()] = project.members.create(
                name=name, pseudonym=f"A{len(known) + 1:02}", role=Role.ANNOTATOR
            )
        found[name] = known[name.casefold()]
    return found
