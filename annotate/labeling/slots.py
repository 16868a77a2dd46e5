"""Exactly N: votes and live claims together never pass a log's target."""

from datetime import datetime

from django.conf import settings
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from annotate.labeling.locks import lock_annotation, lock_log, lock_member
from annotate.labeling.models import SUBMITTED, Annotation, State
from annotate.logs.models import Log
from annotate.projects import guidelines
from annotate.projects.access import require_active, require_unarchived
from annotate.projects.models import Member, Project
from annotate.refusals import Conflict, Forbidden, Refusal


def require_may_label(member: Member) -> None:
    require_unarchived(member.project)
    require_active(member)
    if not member.screened:
        raise Forbidden(
            "Only screened members may label. Pass the project's screening, or ask an admin to "
            "waive it.",
            code="unscreened",
        )
    if member.left_out:
        raise Forbidden(
            "An admin has left your labels out of the gold, so you cannot label for now.",
            code="left_out",
        )


def live_claims() -> QuerySet[Annotation]:
    return Annotation.objects.filter(
        claimed_until__gt=timezone.now(), claim_epoch=F("member__claim_epoch")
    )


def at_cap(member: Member) -> bool:
    """Logs that they have submitted or hold count towards it. Skips and trials do not."""
    if member.cap is None:
        return False
    submitted = member.annotations.filter(SUBMITTED)
    return submitted.count() + live_claims().filter(member=member).count() >= member.cap


def free_slots(project: Project, log: Log, claims: QuerySet[Annotation]) -> int:
    target = project.annotators_per_log + log.extra_opinions
    return target - log.submitted - claims.filter(log=log).count()


def require_slot(draft: Annotation, log: Log) -> None:
    """Imported labels or a lowered target can take claimed slots. The earliest claims stay."""
    rivals = live_claims().exclude(pk=draft.pk)
    if draft.claimed:
        rivals = rivals.filter(pk__lt=draft.pk)
    if log.retired:
        cause = "An admin has retired this log"
    elif draft.released:
        cause = "An admin has taken this log back"
    elif free_slots(draft.member.project, log, rivals) < 1:
        cause = "Others have taken this log's last slot"
    elif not draft.claimed and at_cap(draft.member):
        cause = "You have done your share of this project"
    else:
        return
    raise Conflict(f"{cause}, so your work is kept as a draft.", code="no_slot")


def require_submittable(annotation: Annotation, log: Log) -> None:
    if annotation.trial:
        require_unarchived(annotation.member.project)
        require_active(annotation.member)
        return
    require_may_label(annotation.member)
    if annotation.state == State.DRAFT:
        require_slot(annotation, log)


def hindrance(annotation: Annotation, log: Log) -> Refusal | None:
    """What stands between this work and its being submitted now."""
    try:
        require_submittable(annotation, log)
    except Refusal as refusal:
        return refusal
    return None


def claim(draft: Annotation, until: datetime) -> None:
    """Call it holding the member's and the log's locks, having found a slot."""
    member = draft.member
    if draft.pk is None:
        guidelines.begin(member)
    if not draft.assigned:
        draft.claimed_until = until
    draft.claim_epoch, draft.released = member.claim_epoch, False
    draft.save()


def keep_slot(draft: Annotation) -> bool:
    """Extend a draft's claim. One that has lapsed gets a slot again if the log still has one."""
    with transaction.atomic():
        lock_member(draft.member)
        log = lock_log(draft.log_id)
        lock_annotation(draft)
        if draft.state != State.DRAFT or draft.locked or draft.trial:
            return False
        if hindrance(draft, log):
            draft.claimed_until = None
            draft.save(update_fields=["claimed_until"])
            return False
        claim(draft, timezone.now() + settings.CLAIM_LENGTH)
    return True
