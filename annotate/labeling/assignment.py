"""Which log a person gets next: never one twice, and never one whose labels they have seen."""

from django.conf import settings
from django.db import transaction
from django.db.models import Count, Exists, F, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from annotate.labeling import pairing, slots
from annotate.labeling.locks import lock_logs, lock_member
from annotate.labeling.models import Annotation, State, returned
from annotate.logs.models import Log
from annotate.logs.queries import target_in, wanting_labels
from annotate.projects.models import Member
from annotate.refusals import Conflict


def next_annotation(member: Member) -> Annotation | None:
    """What was returned to them, then their open draft, then a claim on a log that needs them."""
    slots.require_may_label(member)
    if sent_back := returned_to(member).first():
        return sent_back
    drafts = drafts_of(member)
    latest_first = drafts.order_by(F("claimed_until").desc(nulls_last=True), "pk")
    for draft in sorted(latest_first, key=_waiting_unopened):
        if slots.keep_slot(draft):
            return draft
    if member.project.paused:
        raise Conflict("The project is paused, so no new logs are given out.", code="paused")
    while not slots.at_cap(member) and (log_id := pairing.choose(member, open_logs(member))):
        with transaction.atomic():
            lock_member(member)
            slots.require_may_label(member)
            if held := slots.live_claims().filter(pk__in=drafts).first():
                return held  # a double click
            lock_logs(Log.objects.filter(pk=log_id))  # which may have been removed meanwhile
            if open_logs(member).filter(pk=log_id).exists() and not slots.at_cap(member):
                draft = Annotation(member=member, log_id=log_id)
                slots.claim(draft, timezone.now() + settings.CLAIM_LENGTH)
                return draft
    return None


def drafts_of(member: Member) -> QuerySet[Annotation]:
    """Those that could still become a vote, given a slot."""
    return member.annotations.filter(state=State.DRAFT, locked=False, trial=False, released=False)


def returned_to(member: Member) -> QuerySet[Annotation]:
    revising = member.annotations.filter(state=State.REVISING, locked=False, log__retired=False)
    return revising.filter(returned()).order_by("pk")


def unseen_logs(member: Member) -> QuerySet[Log]:
    """Those that they have never had, and have not met in any copy through results or a trial."""
    logs = member.project.logs
    seen = logs.filter(content_hash=OuterRef("content_hash"), exposures__member=member)
    had = member.annotations.filter(log=OuterRef("pk"))
    tried = member.annotations.filter(trial=True).values("log__content_hash")
    return logs.filter(~Exists(had), ~Exists(seen)).exclude(content_hash__in=tried)


def open_logs(member: Member) -> QuerySet[Log]:
    """Those with a slot that this person could take."""
    claims = slots.live_claims().filter(log=OuterRef("pk")).values("log").annotate(n=Count("pk"))
    return (
        unseen_logs(member)
        .filter(wanting_labels(member.project))
        .alias(taken=F("submitted") + Coalesce(Subquery(claims.values("n")), 0))
        .filter(taken__lt=target_in(member.project))
    )


def _waiting_unopened(draft: Annotation) -> bool:
    """An assigned log must not jump ahead of the one that they are in the middle of."""
    return draft.assigned and not draft.read and not draft.marks.exists()
