from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_http_methods

from annotate.operations import queries, services
from annotate.operations.queries import Shelf
from annotate.projects.access import signed_in
from annotate.projects.forms import cleaned
from annotate.refusals import Conflict, NotFound
from attribution.counting import counted

_PAGE_SIZE = 50
_NUMBERS = rf"^[0-9]{{1,18}}( [0-9]{{1,18}}){{0,{_PAGE_SIZE - 1}}}$"


class StateFilter(forms.Form):
    state = forms.ChoiceField(choices=Shelf.choices, required=False)


class _Chosen(forms.Form):
    retry = forms.RegexField(_NUMBERS, required=False)
    dismiss = forms.RegexField(_NUMBERS, required=False)


@require_http_methods(["GET", "POST"])
def job_list(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    queries.require_site_admin(user)
    if request.method == "POST":
        _act(request, **cleaned(_Chosen(request.POST)))
        return redirect(request.get_full_path())
    state = cleaned(StateFilter(request.GET))["state"] or Shelf.FAILED
    page = Paginator(queries.jobs(user, state), _PAGE_SIZE).get_page(request.GET.get("page"))
    entries, counts = queries.entries(list(page)), queries.counts()
    context = {
        "state": state,
        "shelves": [(value, label, counts[value]) for value, label in Shelf.choices],
        "page": page,
        "entries": entries,
        "ids": [entry.id for entry in entries],
        "retriable": [entry.id for entry in entries if entry.can_retry],
        "now": timezone.now(),
    }
    return render(request, "operations/jobs.html", context)


def _act(request: HttpRequest, retry: str, dismiss: str) -> None:
    service = services.retry if retry else services.dismiss
    done, refused = 0, False
    for number in (retry or dismiss).split():
        try:
            done += service(signed_in(request), int(number))
        except NotFound:  # done since the first press
            continue
        except Conflict as refusal:
            refused = True
            messages.error(request, f"Job {number} was not retried. {refusal.message}")
    if done:
        messages.success(
            request, f"{counted(done, 'job')} {'queued again' if retry else 'dismissed'}."
        )
    elif not refused:
        messages.info(request, "That was done already.")
