"""Each model's rate limit, which every thread and process shares through the database."""

import time
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from annotate.jobs.running import Progress
from annotate.launching import catalogue
from annotate.launching.models import Pace

_LONGEST_NAP = 0.5


def wait_turn(model_name: str, progress: Progress, fraction: float = 0) -> None:
    """Return when a call may start. Meanwhile `progress` gets `fraction`, and may raise to stop."""
    if limit := catalogue.calls_a_minute(model_name):
        while wait := _take_turn(model_name, timedelta(minutes=1) / limit):
            time.sleep(min(wait, _LONGEST_NAP))
            progress(fraction)


def _take_turn(model_name: str, gap: timedelta) -> float:
    """The seconds until the next turn, or 0 if the caller has this one."""
    with transaction.atomic():
        pace, _ = Pace.objects.select_for_update().get_or_create(model=model_name)
        now = timezone.now()
        if pace.last_call and now < pace.last_call + gap:
            return (pace.last_call + gap - now).total_seconds()
        pace.last_call = now
        pace.save(update_fields=["last_call"])
    return 0
