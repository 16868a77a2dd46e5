from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotate.projects.access import Needs, project_page
from annotate.projects.models import Member
from annotate.refusals import Conflict
from annotate.screening import comparison, interviews, own, trials
from annotate.screening.standing import standing_of


@project_page(Needs.MEMBER, "GET POST")
def own_screening(request: HttpRequest, member: Member) -> HttpResponse:
    """Posting to it starts a round."""
    slug = member.project.slug
    if request.method != "POST":
        return render(request, "screening/own.html", {"own": own.screening_of(member)})
    try:
        if request.POST.get("start") != "trial":
            interviews.begin(member, member)
            return redirect("own-interview", slug)
        trials.start(member)
        if draft := standing_of(member).next_draft:
            return redirect(draft)
    except Conflict as refusal:
        messages.error(request, refusal.message)
    return redirect("own-screening", slug)


@project_page(Needs.MEMBER, "GET POST")
def own_interview(request: HttpRequest, member: Member) -> HttpResponse:
    """The page saves each answer as it is typed, so posting to it only submits."""
    slug = member.project.slug
    if request.method == "POST":
        try:
            interviews.submit(member)
        except Conflict as refusal:
            messages.error(request, refusal.message)
            return redirect("own-interview", slug)
        messages.success(request, "Your answers are submitted.")
        return redirect("own-screening", slug)
    screening = own.screening_of(member)
    if screening.interview is None:
        return redirect("own-screening", slug)
    return render(request, "screening/own_interview.html", {"own": screening})


@project_page(Needs.MEMBER)
def own_trial(request: HttpRequest, member: Member, trial_id: int) -> HttpResponse:
    trial, compared = comparison.for_candidate(member, trial_id)
    links = [each.annotation.get_absolute_url() for each in trial.logs.all()]
    context = {
        "feedback": trial.feedback,
        "compared": compared,
        "logs": list(zip(compared.logs, links, strict=True)),
    }
    return render(request, "screening/own_trial.html", context)
