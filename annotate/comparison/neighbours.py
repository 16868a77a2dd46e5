"""Where a log stands in the list that led to it."""

from dataclasses import dataclass
from urllib.parse import urlencode

from django.http import QueryDict
from django.urls import reverse

from annotate.comparison import counting, listing, one_log
from annotate.projects.models import Member

LOGS_A_PAGE = 50


@dataclass(frozen=True)
class Place:
    list_address: str
    number: int | None = None
    logs: int = 0
    previous: int | None = None
    next: int | None = None


def place_in_list(member: Member, choice: one_log.Choice, query: QueryDict) -> Place | None:
    """`from` is the run whose list it was. The list's filters come along in the address."""
    if not query.get("from"):
        return None
    run = one_log.run_numbered(choice.row, "from", query.get("from", ""))
    filters = listing.filters_in(query)
    address = reverse("run-logs", args=[member.project.slug, run.pk])
    address += "?" + urlencode({"against": choice.basis.key, **filters})
    counted, _ = counting.ask(run, choice.basis)
    logs = listing.listing(member, counted, filters).logs if counted else []
    numbers = [counted.numbers[log.log] for log in logs] if counted else []
    if choice.row.pk not in numbers:
        return Place(address)
    at = numbers.index(choice.row.pk)
    return Place(
        list_address=f"{address}&page={at // LOGS_A_PAGE + 1}",
        number=at + 1,
        logs=len(numbers),
        previous=numbers[at - 1] if at else None,
        next=numbers[at + 1] if at + 1 < len(numbers) else None,
    )
