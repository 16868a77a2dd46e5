"""Accepting an invitation."""

from django.db import transaction

from annotate.accounts import identities, links, mail, names
from annotate.accounts.identities import Person
from annotate.accounts.models import Invitation, InvitationState
from annotate.projects import audit, members, users
from annotate.projects.access import require_active
from annotate.projects.models import Project, Role, Screening, Topic, User
from annotate.refusals import Conflict, Invalid, NotFound

_ASK = "Ask the project’s admin for a new one."
_CLOSED = {
    InvitationState.ACCEPTED: "This invitation has been used. If that was you, sign in.",
    InvitationState.EXPIRED: f"This invitation has expired. {_ASK}",
    InvitationState.REVOKED: f"This invitation was withdrawn. {_ASK}",
    InvitationState.VOID: f"This invitation was withdrawn. {_ASK}",
}


def find(secret: str, user: User | None = None) -> Invitation:
    """The invitation, if it is open or this user is in the project already."""
    invitations = Invitation.objects.select_related("project", "invited_by__user")
    invitation = invitations.filter(digest=links.digest(secret), project__deleted=False).first()
    if invitation is None:
        raise NotFound(f"This link is not valid. It may be cut short, or replaced. {_ASK}")
    state = invitation.state
    if state != InvitationState.OPEN and not (user and belongs(user, invitation.project)):
        raise NotFound(_CLOSED[state], code=state.value)
    return invitation


def belongs(user: User, project: Project) -> bool:
    return user.is_superuser or project.members.filter(user=user, removed=False).exists()


def accept(secret: str, user: User) -> Project:
    """Someone who is a member already stays as they are, and the link is not used up."""
    with transaction.atomic():
        invitation = _lock(secret, user)
        project = invitation.project
        if suspended := project.members.filter(user=user, suspended=True).first():
            require_active(suspended)
        if not belongs(user, project):
            _admit(invitation, user)
    return project


def sign_up(secret: str, name: str, password: str, email: str = "") -> tuple[User, Project]:
    find(secret)
    users.require_strong(password, name)
    if email:
        mail.require_address(email, "email")
    with transaction.atomic():
        user, project = _admit_new(secret, name, password)
        user.email = email
        user.save(update_fields=["email"])
    return user, project


def sign_up_through_provider(secret: str, name: str, person: Person) -> tuple[User, Project]:
    with transaction.atomic():
        user, project = _admit_new(secret, name, "")
        user.set_unusable_password()
        user.save(update_fields=["password"])
        identities.connect(user, person)
    return user, project


def _lock(secret: str, user: User | None = None) -> Invitation:
    members.lock(find(secret, user).project)
    return find(secret, user)


def _admit_new(secret: str, name: str, password: str) -> tuple[User, Project]:
    names.lock()
    invitation = _lock(secret)
    # In any project: its admin would later add this account, taking it for that person's.
    if names.on_a_sheet(name):
        raise Invalid(
            "name",
            f"The name {name} belongs to someone whose labels were imported. Choose another. "
            "If those labels are yours, ask an admin to add you by that name instead.",
        )
    user = users.create_user(name, password)
    audit.record(Topic.ACCOUNTS, user, None, f"Created the account {user.username}, by invitation.")
    _admit(invitation, user)
    return user, invitation.project


def _admit(invitation: Invitation, user: User) -> None:
    project = invitation.project
    if names.on_a_sheet(user.username, project):
        raise Conflict(
            f"This project has imported labels under the name {user.username}, and an invitation "
            "cannot hand them over. Ask an admin to add you by name instead."
        )
    audit.record(Topic.ROLES, user, project, f"Accepted the invitation for {invitation.label}.")
    invitation.accepted_by = members.add_member(
        project,
        user,
        Role(invitation.role),
        by=invitation.invited_by.user,
        screened=invitation.screened,
    )
    if invitation.accepted_by.screening == Screening.WAIVED and not invitation.screened:
        # The waiver is from before they were removed.
        members.change_member(invitation.accepted_by, by=invitation.invited_by.user, screened=False)
    invitation.save(update_fields=["accepted_by"])
