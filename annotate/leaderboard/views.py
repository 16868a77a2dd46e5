from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from annotate.agreement.withholding import Withheld
from annotate.judging.queries import COVERS
from annotate.leaderboard import columns, display, downloads, plots, queries
from annotate.leaderboard.choices import choose
from annotate.leaderboard.standings import Standings
from annotate.projects.access import Needs, project_page
from annotate.projects.models import Member
from annotate.refusals import Invalid

_PAGE = "leaderboard/board.html"


@project_page(Needs.STAFF)
def leaderboard(request: HttpRequest, member: Member) -> HttpResponse:
    query = request.GET
    try:
        term = columns.term_named(query.get("by"))
        choice = choose(member.project, query.get("against"), query.get("split"))
    except Invalid as refusal:
        return render(request, _PAGE, {"refusal": refusal}, status=400)
    dated = queries.ask(choice)
    context: dict[str, object] = {
        "choice": choice,
        "term": term,
        "dated": dated,
        "here": urlencode({"against": choice.basis.key, "split": choice.split}),
        "splits": list(choice.runs_by_split().items()),
        "every_group": list(columns.GROUPS.items()),
    }
    try:
        board = queries.seen_by(member, choice, dated)
    except Withheld as withheld:
        return render(request, _PAGE, context | {"withheld": withheld})
    context["board"] = board
    if board and board.logs:
        standings = Standings(board, term)
        context |= {
            "standings": standings,
            "groups": list(display.groups(standings).items()),
            "judge_covers": COVERS if standings.group == columns.JUDGE else "",
            "duel": display.duel(standings, query.get("first"), query.get("second")),
            "parity": display.parity(standings),
            "by_samples": plots.by_samples(standings),
            "by_tokens": plots.by_tokens(standings),
            "readings": plots.readings(standings),
        }
    return render(request, _PAGE, context)


@project_page(Needs.STAFF)
def download(request: HttpRequest, member: Member, suffix: str) -> HttpResponse:
    return downloads.download(member, request.GET, suffix)
