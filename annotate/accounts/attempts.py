"""Limits on how often something may be tried, counted in the database."""

import ipaddress
import math
from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import salted_hmac

from annotate.accounts.models import Attempt
from annotate.projects.models import User
from annotate.refusals import Refusal
from attribution.counting import counted


class TooManyAttempts(Refusal):
    status = 429
    code = "too_many_attempts"

    def __init__(self, wait: timedelta) -> None:
        self.seconds = math.ceil(wait.total_seconds())
        minutes = math.ceil(self.seconds / 60)
        super().__init__(
            f"Too many attempts. Try again in {counted(minutes, 'minute')}.",
            retry_after=self.seconds,
        )


@dataclass(frozen=True)
class Limit:
    subject: str
    most: int
    minutes: int

    @property
    def key(self) -> str:
        # People type their password into the wrong field, so no name is stored.
        return salted_hmac("attempts", self.subject, algorithm="sha256").hexdigest()


def spend(*limits: Limit) -> list[Attempt]:
    """Count a try, or refuse it. A refused try does not count, so it never lengthens the wait.

    Call it outside a transaction: tries made at the same moment must see each other's rows.
    """
    _require_room(limits, [])
    now = timezone.now()
    Attempt.objects.filter(expires_at__lte=now).delete()
    spent = Attempt.objects.bulk_create(
        Attempt(key=limit.key, expires_at=now + timedelta(minutes=limit.minutes))
        for limit in limits
    )
    try:
        _require_room(limits, spent)
    except TooManyAttempts:
        refund(spent)
        raise
    return spent


def refund(spent: list[Attempt]) -> None:
    Attempt.objects.filter(pk__in=[attempt.pk for attempt in spent]).delete()


def forget(limit: Limit) -> None:
    Attempt.objects.filter(key=limit.key).delete()


def _require_room(limits: tuple[Limit, ...], own: list[Attempt]) -> None:
    now = timezone.now()
    others = Attempt.objects.filter(expires_at__gt=now).exclude(pk__in=[each.pk for each in own])
    blocking = [
        attempt.expires_at
        for limit in limits
        for attempt in others.filter(key=limit.key).order_by("-expires_at")[
            limit.most - 1 : limit.most
        ]
    ]
    if blocking:
        raise TooManyAttempts(max(blocking) - now)


def folded(name: str) -> str:
    """The same for every spelling that finds one account. PostgreSQL compares in capitals."""
    return User.normalize_username(name).upper().casefold()


def address_of(request: HttpRequest) -> str:
    told = request.headers.get(settings.ADDRESS_HEADER, "") if settings.ADDRESS_HEADER else ""
    for candidate in (told.rpartition(",")[2].strip(), request.META.get("REMOTE_ADDR", "")):
        try:
            address = ipaddress.ip_address(candidate)
        except ValueError:
            continue
        if isinstance(address, ipaddress.IPv4Address):
            return str(address)
        # One subscriber holds a whole /64.
        return str(address.ipv4_mapped or ipaddress.IPv6Network((int(address), 64), strict=False))
    return ""
