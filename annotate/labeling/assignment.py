"""Exactly N: a log is offered to as many people as it has open slots, and to each only once."""

from django.conf import settings
from django.db import transaction
from django.db.models import Count, Exists, F, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from annotate.labeling.locks import lock_annotation, lock_log, lock_logs, lock_member
from annotate.labeling.models import Annotation, State
from annotate.logs.models import Log
from annotate.projects.models import Member, Screening
from annotate.refusals import Forbidden


def require_screened(member: Member) -> None:
    if not member.screened:
        raise Forbidden(
            "Only screened members may label. An admin can waive screening on the members page.",
            code="unscreened",
        )


def next_annotation(member: Member) -> Annotation | None:
    """The draft that this person has open, or else a claim on a log that needs them."""
    require_screened(member)
    drafts = drafts_of(member)
    for draft in drafts.order_by(F("claimed_until").desc(nulls_last=True), "pk"):
        if keep_slot(draft):
            return draft
    while (log_id := open_logs(member).values_list("pk", flat=True).first()) is not None:
        with transaction.atomic():
            lock_member(member)
            if held := drafts.filter(claimed_until__gt=timezone.now()).first():
                return held  # a double click
            lock_logs(member.project.logs.filter(pk=log_id))
            if open_logs(member).filter(pk=log_id).exists():
                until = timezone.now() + settings.CLAIM_LENGTH
                return member.annotations.create(log_id=log_id, claimed_until=until)
    return None


def drafts_of(member: Member) -> QuerySet[Annotation]:
    """Those that could still become a vote, given a slot."""
    return member.annotations.filter(state=State.DRAFT, locked=False)


def open_logs(member: Member) -> QuerySet[Log]:
    """Nearly finished logs come first, so that gold appears early."""
    target = member.project.annotators_per_log
    claims = _live_claims().filter(log=OuterRef("pk")).values("log").annotate(n=Count("pk"))
    seen = member.project.logs.filter(
        content_hash=OuterRef("content_hash"), exposures__member=member
    )
    return (
        member.project.logs.filter(submitted__lt=target)
        .filter(~Exists(member.annotations.filter(log=OuterRef("pk"))))
        .filter(~Exists(seen))
        .alias(taken=F("submitted") + Coalesce(Subquery(claims.values("n")), 0))
        .filter(taken__lt=target)
        .order_by("-submitted", "pk")
    )


def keep_slot(draft: Annotation) -> bool:
    """Extend a draft's claim. One that has lapsed gets a slot again if the log still has one."""
    with transaction.atomic():
        log = lock_log(draft.log_id)
        lock_annotation(draft)
        if draft.state != State.DRAFT or draft.locked:
            return False
        held = draft.member.screened and has_slot(draft, log)
        draft.claimed_until = timezone.now() + settings.CLAIM_LENGTH if held else None
        draft.save(update_fields=["claimed_until"])
    return held


def has_slot(draft: Annotation, log: Log) -> bool:
    """Imported labels or a lowered target can take claimed slots. The earliest claims stay."""
    rivals = _live_claims().filter(log=log).exclude(pk=draft.pk)
    if draft.claimed_until and draft.claimed_until > timezone.now():
        rivals = rivals.filter(pk__lt=draft.pk)
    return log.submitted + rivals.count() < draft.member.project.annotators_per_log


def release_claims(member_id: int) -> None:
    """So that someone who is reinstated does not push out whoever took their place."""
    Annotation.objects.filter(member=member_id, claimed_until__isnull=False).update(
        claimed_until=None
    )


def _live_claims() -> QuerySet[Annotation]:
    return Annotation.objects.filter(
        claimed_until__gt=timezone.now(), member__removed=False
    ).exclude(member__screening=Screening.PENDING)
