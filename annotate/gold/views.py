from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from annotate.gold import queries
from annotate.gold.assembly import NOT_MERGED_YET
from annotate.gold.heat import heat
from annotate.jobs.queries import under_way
from annotate.labeling.confirming import reveal_or_ask
from annotate.labeling.reader import reader_context
from annotate.logs.queries import log_of
from annotate.projects.access import Needs, project_page
from annotate.projects.models import Member


@project_page(Needs.STAFF, "GET POST", when_archived=True)
def log_results(request: HttpRequest, member: Member, log_id: int) -> HttpResponse:
    row = log_of(member.project, log_id)
    if question := reveal_or_ask(request, member, member.project.logs.filter(pk=row.pk)):
        return question
    results = queries.log_results(member, row)
    log = results.log
    ranked = [(step, heat(step.consensus)) for step in log.gold]
    top = log.gold[0].step if log.gold else 0
    context = reader_context(member.project, row, log, top) | {
        "results": results,
        "ranked": ranked,
        "heats": [[step.step, level] for step, level in ranked],
        "merging": any(step.merge.note == NOT_MERGED_YET for step in log.gold)
        and under_way("gold.refresh", "gold.merge"),
    }
    return render(request, "gold/log.html", context)
