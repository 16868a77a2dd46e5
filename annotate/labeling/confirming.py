"""How a page asks someone to give up their blindness."""

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotate.labeling import blindness
from annotate.logs.models import Log
from annotate.projects.models import Member


def reveal_or_ask(
    request: HttpRequest, member: Member, logs: QuerySet[Log], what: str = "results"
) -> HttpResponse | None:
    """None once the logs are revealed. Until then, what to answer instead of the page.

    The question posts to the page's own address, so the page must take POST.
    """
    confirmed = "reveal" in request.POST
    try:
        blindness.reveal(member, logs, confirmed=confirmed, what=what)
    except blindness.StillBlind as blind:
        log = logs.first() if logs.count() == 1 else None
        own = member.annotations.filter(log=log).first() if log else None
        context = {"what": what, "log": log, "own": own, **blind.facts}
        return render(request, "labeling/confirm_reveal.html", context)
    return redirect(request.get_full_path()) if confirmed else None
