"""Making, renewing and revoking invitations. `joining` accepts them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from annotate.accounts import links, mail
from annotate.accounts.models import Invitation, InvitationState
from annotate.projects import audit, members
from annotate.projects.models import Member, Project, Role, Topic
from annotate.refusals import Conflict, Invalid, NotFound

DEFAULT_DAYS = 7
MOST_DAYS = 90
MOST_AT_ONCE = 100


@dataclass
class Issued:
    invitation: Invitation
    secret: str
    mail_error: str = ""


def of_project(project: Project) -> QuerySet[Invitation]:
    return project.invitations.select_related("invited_by", "accepted_by")


def invite(
    admin: Member,
    *,
    emails: Sequence[str] = (),
    label: str = "",
    role: Role = Role.ANNOTATOR,
    screened: bool = False,
    days: int = DEFAULT_DAYS,
) -> list[Issued]:
    """One link for each address, or one with only a label. All are made, or none."""
    labels = _labels(emails, label)
    project, issued = admin.project, []
    with transaction.atomic():
        members.lock(project)
        _require_uninvited(project, labels, "emails" if emails else "label")
        for each in labels:
            invitation = Invitation(project=project, label=each, email=each if emails else "")
            invitation.role, invitation.screened, invitation.days = role, screened, days
            issued.append(_issue(invitation, admin))
            text = f"Invited {each} as {role}{', with screening waived' if screened else ''}."
            audit.record(Topic.ROLES, admin.user, project, text)
    _send(issued)
    return issued


def renew(admin: Member, invitation_id: int) -> Issued:
    """The old link stops working, and the invitation becomes this admin's."""
    with transaction.atomic():
        invitation = _lock_unaccepted(admin.project, invitation_id)
        issued = _issue(invitation, admin)
        text = f"Renewed the invitation for {invitation.label}."
        audit.record(Topic.ROLES, admin.user, admin.project, text)
    _send([issued])
    return issued


def revoke(admin: Member, invitation_id: int) -> Invitation:
    with transaction.atomic():
        invitation = _lock_unaccepted(admin.project, invitation_id)
        if not invitation.revoked:
            invitation.revoked = True
            invitation.save(update_fields=["revoked"])
            text = f"Revoked the invitation for {invitation.label}."
            audit.record(Topic.ROLES, admin.user, admin.project, text)
    return invitation


def _labels(emails: Sequence[str], label: str) -> list[str]:
    if emails and label:
        raise Invalid("label", "Give email addresses or a label, not both.")
    if not (emails or label):
        raise Invalid("emails", "Give an email address, or a label that says whom the link is for.")
    for address in emails:
        mail.require_address(address, "emails")
    distinct = list({address.casefold(): address for address in emails}.values())
    if len(distinct) > MOST_AT_ONCE:
        raise Invalid(
            "emails", f"At most {MOST_AT_ONCE} addresses at once; this has {len(distinct):,}."
        )
    return distinct or [label]


def _require_uninvited(project: Project, labels: list[str], field: str) -> None:
    live = of_project(project).filter(expires_at__gt=timezone.now())
    waiting = {each.label.casefold() for each in live if each.state == InvitationState.OPEN}
    if again := [label for label in labels if label.casefold() in waiting]:
        raise Invalid(
            field, f"Already invited: {', '.join(again)}. For a new link, renew the invitation."
        )


def _lock_unaccepted(project: Project, invitation_id: int) -> Invitation:
    members.lock(project)
    invitation = of_project(project).filter(pk=invitation_id).first()
    if invitation is None:
        raise NotFound("The project has no such invitation.")
    if invitation.accepted_by:
        raise Conflict(f"{invitation.accepted_by.name} has already accepted this invitation.")
    return invitation


def _issue(invitation: Invitation, admin: Member) -> Issued:
    secret = links.new_secret()
    invitation.digest, invitation.invited_by = links.digest(secret), admin
    invitation.expires_at = timezone.now() + timedelta(days=invitation.days)
    invitation.revoked = invitation.mailed = False
    invitation.save()
    return Issued(invitation, secret)


def _send(issued: list[Issued]) -> None:
    """Here and not in a job, which would have to store the link."""
    addressed = [each for each in issued if each.invitation.email and mail.is_set_up()]
    letters = [
        mail.letter(
            each.invitation.email,
            f"Join {each.invitation.project.name} on Rashomon",
            "invitation",
            invitation=each.invitation,
            link=links.to_mail("join", each.secret),
        )
        for each in addressed
    ]
    for each, fault in zip(addressed, mail.send(letters), strict=True):
        each.mail_error, each.invitation.mailed = fault, not fault
    sent = [each.invitation.digest for each in addressed if each.invitation.mailed]
    Invitation.objects.filter(digest__in=sent).update(mailed=True)
