"""Who is in a project, and as what. `by` is who decided it, or None for the operator."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import QuerySet

from annotate.projects import audit, users
from annotate.projects.models import Member, Project, Role, Screening, Topic, User
from annotate.refusals import Conflict, Invalid


def lock(project: Project) -> None:
    """Changes to a project's lists take turns."""
    Project.objects.select_for_update(no_key=True).only("pk").get(pk=project.pk)


def enrol(
    project: Project, name: str, password: str, role: Role, screened: bool, *, by: User | None
) -> Member:
    """Add someone by name, with a new account if they have none."""
    with transaction.atomic():
        user = users.find_user(name)
        if user is None:
            if not password:
                raise Invalid("password", f"{name} has no account yet, so it needs a password.")
            users.require_strong(password, name)
            user = users.create_user(name, password)
        elif password:
            raise Invalid("password", f"{name} already has an account. Leave the password empty.")
        if project.members.filter(user=user, removed=False).exists():
            raise Invalid("name", f"{name} is already a member.")
        return add_member(project, user, role, by=by, screened=screened)


def add_member(
    project: Project, user: User, role: Role, *, by: User | None, screened: bool = False
) -> Member:
    """Someone who was here before, or whom a label sheet named, gets their labels back."""
    with transaction.atomic():
        lock(project)
        member = members_named(project, [user.username])[user.username]
        if member.user_id is None:
            member.user, member.role = user, role
            member.save(update_fields=["user", "role"])
            audit.record(Topic.ROLES, by, project, f"Added {member.name} as {role}.")
        return change_member(member, by=by, role=role, screened=screened or None, removed=False)


@contextmanager
def changing(member: Member) -> Iterator[Member]:
    """The member, fresh and locked, to be changed under the rules that every change obeys."""
    project = member.project
    with transaction.atomic():
        lock(project)
        had_admin = _admins(project).exists()
        member = project.members.select_for_update(no_key=True).get(pk=member.pk)
        could_label = member.may_label
        yield member
        if could_label and not member.may_label:
            member.claim_epoch += 1  # so that on their return they push out nobody
        member.save()
        if had_admin and not _admins(project).exists():
            raise Conflict("A project needs an admin. Make someone else an admin first.")


def change_member(
    member: Member,
    *,
    by: User | None,
    role: Role | None = None,
    screened: bool | None = None,
    suspended: bool | None = None,
    removed: bool | None = None,
    cap: int | None = None,
    reason: str = "",
) -> Member:
    """Whatever happens to a person, their labels stay. A cap of 0 lifts the cap."""
    with changing(member) as member:
        name = member.name

        def record(topic: Topic, text: str) -> None:
            audit.record(topic, by, member.project, text, reason)

        site_admin = member.user is not None and member.user.is_superuser
        if role is not None and role != member.role:
            if site_admin and by and not by.is_superuser:
                raise Conflict(f"{name} is a site admin. Only a site admin can change their role.")
            record(Topic.ROLES, f"Changed the role of {name} from {member.role} to {role}.")
            member.role = role
        if screened is not None and screened != member.screened:
            if member.screening != Screening.WAIVED and not screened:
                raise Conflict(f"{name} has cleared both rounds. To stop their work, suspend them.")
            verb = "Waived" if screened else "Withdrew the waiver of"
            record(Topic.SCREENING, f"{verb} all screening for {name}.")
            member.screening = Screening.WAIVED if screened else Screening.PENDING
        if suspended is not None and suspended != member.suspended:
            if suspended and site_admin:
                raise Conflict(f"{name} is a site admin, and cannot be suspended.")
            record(Topic.ROLES, f"{'Suspended' if suspended else 'Reinstated'} {name}.")
            member.suspended = suspended
        if removed is not None and removed != member.removed:
            record(Topic.ROLES, f"{'Removed' if removed else 'Brought back'} {name}.")
            member.removed = removed
        if cap is not None and (cap or None) != member.cap:
            text = f"Set the cap of {name} to {cap:,}." if cap else f"Lifted the cap of {name}."
            record(Topic.ASSIGNMENT, text)
            member.cap = cap or None
    return member


def _admins(project: Project) -> QuerySet[Member]:
    return project.members.filter(
        role=Role.ADMIN, removed=False, suspended=False, user__isnull=False
    )


def members_named(project: Project, names: Iterable[str]) -> dict[str, Member]:
    """Case is ignored, and a new name becomes a member who cannot sign in. Hold the lock."""
    known = {member.name.casefold(): member for member in project.members.all()}
    found = {}
    for name in names:
        if name.casefold() not in known:
            known[name.casefold()] = project.members.create(
                name=name, pseudonym=new_pseudonym(project), role=Role.ANNOTATOR
            )
        found[name] = known[name.casefold()]
    return found


def new_pseudonym(project: Project) -> str:
    taken = project.members.values_list("pseudonym", flat=True)
    return f"A{max((int(each[1:]) for each in taken), default=0) + 1:02}"
