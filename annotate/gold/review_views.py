from typing import Any

from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string

from annotate.gold import merge_runs, queue, reviews
from annotate.gold.forms import QueueFilter
from annotate.gold.heat import heat
from annotate.gold.merges import NO_MODEL_SET
from annotate.gold.review_values import ChangedSource, StepReview
from annotate.labeling import blindness
from annotate.labeling.confirming import reveal_or_ask
from annotate.logs import reading
from annotate.logs.models import Log
from annotate.logs.queries import log_of
from annotate.projects.access import Needs, project_page
from annotate.projects.guidelines import Passage, differences
from annotate.projects.models import Guidelines, Member
from annotate.refusals import Conflict, Refusal
from attribution.logs import Step

_PAGE = 50
_WITHHELD_SHOWN = 10
_STEP_CHARS = 20_000


@project_page(Needs.STAFF)
def review_queue(request: HttpRequest, member: Member) -> HttpResponse:
    state, incomplete = QueueFilter.parse(request.GET)
    found = queue.queue_of(member, incomplete=incomplete)
    page = Paginator(found.logs(state), _PAGE).get_page(request.GET.get("page"))
    sizes = found.sizes()
    apart = state == queue.WITHHELD
    context = {
        "state": state,
        "incomplete": incomplete,
        "states": [(name, label, sizes[name]) for name, label in queue.STATES.items()],
        "sizes": sizes,
        "page": page,
        "rows": [] if apart else list(zip(page, queue.describe(page, state), strict=True)),
        "withheld": page if apart else found.withheld[:_WITHHELD_SHOWN],
        "run": merge_runs.progress_of(member.project),
        "model": settings.MERGE_MODEL,
        "no_model": NO_MODEL_SET,
    }
    return render(request, "gold/queue.html", context)


@project_page(Needs.REVIEWER, "POST")
def merge_project(request: HttpRequest, member: Member) -> HttpResponse:
    try:
        (merge_runs.cancel if "cancel" in request.POST else merge_runs.start)(member.project)
    except Conflict as refusal:
        messages.error(request, refusal.message)
    return redirect("review", member.project.slug)


@project_page(Needs.STAFF, "GET POST", when_archived=True)
def review_log(request: HttpRequest, member: Member, log_id: int) -> HttpResponse:
    row = log_of(member.project, log_id)
    state, incomplete = QueueFilter.parse(request.GET)
    if question := reveal_or_ask(request, member, member.project.logs.filter(pk=row.pk)):
        return question
    review = reviews.log_review(member, row)
    log = blindness.blind_copy(member, row)
    colours = reading.agent_colours(step.agent for step in log.steps)
    context = _page(member, row) | {
        "log": log,
        "review": review,
        "cards": [
            _card(each) | _excerpt(log.steps[each.gold.step]) | {"colour": colours[each.gold.agent]}
            for each in review.steps
        ],
        "next_log": queue.queue_of(member, incomplete=incomplete).after(row, state),
    }
    return render(request, "gold/review.html", context)


@project_page(Needs.STAFF)
def review_step(request: HttpRequest, member: Member, log_id: int, step: int) -> HttpResponse:
    """The parts of a step's card that can change, for the page's script."""
    row = log_of(member.project, log_id)
    try:
        review = reviews.step_review(member, row, step)
    except Refusal as refusal:
        return JsonResponse({"detail": refusal.message}, status=refusal.status)
    context = _page(member, row) | {"card": _card(review)}
    return JsonResponse({"html": render_to_string("gold/review_step.html", context, request)})


def _page(member: Member, row: Log) -> dict[str, Any]:
    writes = member.is_reviewer and not (member.project.archived or row.retired)
    return {"row": row, "slug": member.project.slug, "writes": writes}


def _card(review: StepReview) -> dict[str, Any]:
    gold = review.gold
    return {
        **dict(review),
        "heat": heat(gold.consensus),
        "differences": [(change, _differences(change)) for change in review.changes or ()],
        "for_script": {
            "seen": review.seen,
            "annotators": [view.annotator for view in gold.perspectives],
            "points": gold.merge.model_dump(include={"reason", "ideal_action"}),
            "merging": bool(review.merging_again and review.merging_again.under_way),
        },
    }


def _excerpt(step: Step) -> dict[str, Any]:
    text = reading.raw_text(step)
    html = reading.formatted(step) if len(text) <= _STEP_CHARS else None
    rest = max(0, len(text) - _STEP_CHARS)
    return {"turn": step, "html": html, "text": text[:_STEP_CHARS], "rest": rest}


def _differences(change: ChangedSource) -> list[Passage]:
    def version(reason: str, ideal_action: str) -> Guidelines:
        text = f"{reason}\nInstead: {ideal_action}" if ideal_action else reason
        return Guidelines(text=text, categories=[])

    before, after = (
        version(view.reason, view.ideal_action) if view else version("", "")
        for view in (change.before, change.after)
    )
    return differences(before, after)
