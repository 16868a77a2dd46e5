"""Keeping a draft's claim alive while its author works."""

from datetime import datetime, timedelta

from django.conf import settings
from django.utils import timezone

from annotate.labeling import slots
from annotate.labeling.models import Annotation, State

_RENEWALS_A_CLAIM = 30
_SHORTEST_INTERVAL = timedelta(seconds=30)


def needs_slot(annotation: Annotation) -> bool:
    return annotation.state == State.DRAFT and not annotation.trial


def interval() -> timedelta:
    """A renewal costs more than the save that it comes with, so few saves should make one."""
    return max(settings.CLAIM_LENGTH / _RENEWALS_A_CLAIM, _SHORTEST_INTERVAL)


def fresh_until() -> datetime:
    """A live claim that lasts this long needs no renewal yet."""
    return timezone.now() + settings.CLAIM_LENGTH - interval()


def stay_active(annotation: Annotation) -> None:
    if not needs_slot(annotation):
        return
    until = annotation.claimed_until if annotation.claimed else None
    if until is None or not (until >= fresh_until() or _extend(annotation, until)):
        slots.keep_slot(annotation)


def _extend(draft: Annotation, until: datetime) -> bool:
    """A claim far from its end counts as a slot before and after, so the log need not be locked."""
    now = timezone.now()
    if until - now < settings.CLAIM_LENGTH / 2 or slots.hindrance(draft, draft.log):
        return False
    unchanged = Annotation.objects.filter(pk=draft.pk, claimed_until=until)
    return bool(unchanged.update(claimed_until=now + settings.CLAIM_LENGTH))
