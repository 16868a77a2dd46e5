"""A run's logs, filtered and ordered, without those that the member could still label."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from django import forms
from django.db.models import QuerySet
from django.http import QueryDict
from pydantic import Field

from annotate.comparison.counting import Counted
from annotate.comparison.one_log import WHAT
from annotate.comparison.people import secret_logs
from annotate.labeling import blindness
from annotate.logs.models import Log
from annotate.projects.models import Member
from annotate.refusals import Invalid
from annotate.runs.models import Run
from attribution.comparison.whole_run import LogTally

OUTCOMES: dict[str, tuple[str, Callable[[LogTally], object]]] = {
    "found": ("With a found step", lambda log: log.found),
    "missed": ("With a missed step", lambda log: log.missed),
    "model-only": ("With a model-only step", lambda log: log.model_only),
    "nothing-found": ("With nothing found", lambda log: log.missed and not log.found),
    "unanswered": ("With no prediction", lambda log: not log.answered),
    "failed": ("With a failed sample", lambda log: log.failures),
    "outside": ("With a step outside the log", lambda log: log.outside),
    "no-gold": ("Without gold", lambda log: log.found is None),
}
ORDERS: dict[str, tuple[str, Callable[[LogTally], tuple[bool, float]]]] = {
    "": ("Logs with gold first", lambda log: (log.found is None, 0)),
    "missed": ("Most missed first", lambda log: (False, -len(log.missed or ()))),
    "late": ("Latest blame first", lambda log: (log.distance is None, -(log.distance or 0))),
    "early": ("Earliest blame first", lambda log: (log.distance is None, log.distance or 0)),
    "long": ("Longest first", lambda log: (False, -log.steps)),
}


class _FilterForm(forms.Form):
    q = forms.CharField(required=False, max_length=200)
    bar = forms.CharField(required=False, strip=False)
    outcome = forms.ChoiceField(required=False, choices=[(key, key) for key in OUTCOMES])
    order = forms.ChoiceField(required=False, choices=[(key, key) for key in ORDERS])


class ListedLog(LogTally):
    log_number: int = Field(description="In the addresses of pages.")


@dataclass(frozen=True)
class Listing:
    logs: list[LogTally]
    hidden: int
    """Of all the run's logs. How many of them pass a filter would tell what they hold."""


def filters_in(query: QueryDict) -> dict[str, str]:
    """Those that are set."""
    form = _FilterForm(query)
    for field, errors in form.errors.items():
        raise Invalid(field, f"{field}: {errors[0]}")
    return {name: value for name, value in form.cleaned_data.items() if value}


def listing(member: Member, counted: Counted, filters: dict[str, str]) -> Listing:
    secret = secret_logs(member)
    logs = [log for log in counted.tallies if counted.numbers[log.log] not in secret]
    hidden = len(counted.tallies) - len(logs)
    if words := filters.get("q"):
        logs = [log for log in logs if words.casefold() in log.log.casefold()]
    if bar := filters.get("bar"):
        logs = [log for log in logs if bar in log.bars]
    if outcome := filters.get("outcome"):
        logs = list(filter(OUTCOMES[outcome][1], logs))
    return Listing(sorted(logs, key=ORDERS[filters.get("order", "")][1]), hidden)


def shown(member: Member, counted: Counted, page: Sequence[LogTally]) -> list[ListedLog]:
    """A row says which steps were marked, so it counts as seeing the log's results."""
    logs = [ListedLog(**dict(log), log_number=counted.numbers[log.log]) for log in page]
    rows = member.project.logs.filter(pk__in=[log.log_number for log in logs])
    blindness.reveal(member, rows, what=WHAT)
    return logs


def hidden_logs(member: Member, run: Run) -> QuerySet[Log]:
    """What someone gives up to see the whole list."""
    logs = run.project.logs.filter(blindness.secret_from(member))
    return logs.filter(split=run.split) if run.split else logs
