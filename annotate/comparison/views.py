from urllib.parse import urlencode

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotate.comparison import charts, counting, layout, listing, one_log
from annotate.comparison.neighbours import LOGS_A_PAGE, place_in_list
from annotate.comparison.people import against_people
from annotate.labeling.confirming import reveal_or_ask
from annotate.logs.queries import log_of
from annotate.projects.access import Needs, project_page
from annotate.projects.models import Member
from annotate.runs import bases
from annotate.runs.queries import run_of


@project_page(Needs.STAFF, "GET POST", when_archived=True)
def compare_log(request: HttpRequest, member: Member, log_id: int) -> HttpResponse:
    choice = one_log.choose(log_of(member.project, log_id), request.GET)
    if question := reveal_or_ask(request, member, choice.logs, one_log.WHAT):
        return question
    log, found = one_log.compared(member, choice)
    place = place_in_list(member, choice, request.GET)
    kept = {"from": request.GET["from"], **listing.filters_in(request.GET)} if place else {}
    context = {
        "row": choice.row,
        "log": log,
        "found": found,
        "choice": choice,
        "views": list(zip(choice.runs, found.runs, strict=True)),
        "rows": layout.rows(log, found, choice.runs),
        "columns": len(choice.runs) + (found.people is not None),
        "people_name": "People" if found.people and found.people.annotators else "References",
        "offered": list(one_log.runs_covering(choice.row)),
        "most_runs": one_log.MOST_RUNS,
        "basis": choice.basis,
        "bases": bases.offered(member.project, choice.basis),
        "place": place,
        "kept": kept.items(),
    }
    return render(request, "comparison/log.html", context)


@project_page(Needs.STAFF)
def run_people(request: HttpRequest, member: Member, run_id: int) -> HttpResponse:
    run = run_of(member.project, run_id)
    basis = counting.basis_of(run, request.GET.get("against"))
    counted, dated = counting.ask(run, basis)
    context = {
        "run": run,
        "basis": basis,
        "bases": bases.offered(member.project, basis),
        "dated": dated,
    }
    if counted:
        people = against_people(member, run, basis, counted, dated)
        drawn = [charts.draw(name, finding) for name, finding in people.findings.items()]
        unmeasured = [chart for chart in drawn if not chart.finding.logs]
        context |= {"people": people, "charts": drawn, "unmeasured": unmeasured}
    return render(request, "comparison/people.html", context)


@project_page(Needs.STAFF, "GET POST", when_archived=True)
def run_logs(request: HttpRequest, member: Member, run_id: int) -> HttpResponse:
    run = run_of(member.project, run_id)
    basis = counting.basis_of(run, request.GET.get("against"))
    filters = listing.filters_in(request.GET)
    query = urlencode({"against": basis.key, **filters})
    if "all" in request.GET or "reveal" in request.POST:
        hidden = listing.hidden_logs(member, run)
        question = reveal_or_ask(request, member, hidden, one_log.WHAT)
        return question or redirect(f"{request.path}?{query}")
    counted, dated = counting.ask(run, basis)
    context = {
        "run": run,
        "basis": basis,
        "bases": bases.offered(member.project, basis),
        "dated": dated,
        "filters": filters,
        "query": query,
        "onward": f"?run={run.pk}&from={run.pk}&{query}",
        "outcomes": [(key, label) for key, (label, _) in listing.OUTCOMES.items()],
        "orders": [(key, label) for key, (label, _) in listing.ORDERS.items()],
    }
    bars = []
    if counted:
        found = listing.listing(member, counted, filters)
        page = Paginator(found.logs, LOGS_A_PAGE).get_page(request.GET.get("page"))
        bars = charts.bar_choices(against_people(member, run, basis, counted, dated).findings)
        logs = listing.shown(member, counted, list(page))
        context |= {"listing": found, "page": page, "logs": logs}
    if (bar := filters.get("bar")) and not any(bar in offered for _, offered in bars):
        bars.append(("From the address", {bar: bar}))
    return render(request, "comparison/logs.html", context | {"bars": bars})
