from django.contrib import messages
from django.db import transaction
from django.forms import model_to_dict
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from annotate.labeling.confirming import reveal_or_ask
from annotate.projects.access import Needs, project_page, require
from annotate.projects.forms import refusals_on
from annotate.projects.models import Member
from annotate.refusals import Conflict, Invalid
from annotate.screening import board, comparison, forms, interviews, queries, services, trials
from annotate.screening.models import Result, Trial
from annotate.screening.questions import Question
from annotate.screening.standing import Stage, standing_of

_NEWS = {
    Result.PASSED: "{} has passed {}.",
    Result.REJECTED: "{} is rejected in {}.",
    Result.RETRY: "{} may try {} again, on fresh logs.",
}


@project_page(Needs.REVIEWER)
def candidates(request: HttpRequest, member: Member) -> HttpResponse:
    shown = board.board_for(member)
    context = {
        "board": shown,
        "waiting": [each for each in shown.candidates if each.waits_on_you],
        "stages": [(s, [each for each in shown.candidates if each.stage == s]) for s in Stage],
    }
    return render(request, "screening/board.html", context)


@project_page(Needs.REVIEWER, "GET POST")
def plan(request: HttpRequest, member: Member) -> HttpResponse:
    if request.method == "POST":
        require(member, Needs.ADMIN)
    stored = queries.plan_of(member.project)
    form = forms.PlanForm(request.POST or None, initial=model_to_dict(stored))
    asked = stored.as_questions()
    questions = forms.QuestionForms(request.POST or None, initial=list(map(dict, asked)))
    if form.is_valid() and questions.is_valid():
        typed = [Question.model_validate(each.cleaned_data) for each in questions.ordered_forms]
        with refusals_on(form):
            services.change_plan(member, questions=typed, **form.cleaned_data)
            messages.success(request, "Saved. Interviews and trials under way stay as they are.")
            return redirect("screening-settings", member.project.slug)
    context = {"form": form, "questions": questions, "asked": asked, "plan": stored}
    return render(request, "screening/settings.html", context)


@project_page(Needs.REVIEWER, "GET POST")
def candidate(request: HttpRequest, member: Member, member_id: int) -> HttpResponse:
    person, action = queries.candidate_for(member, member_id), request.POST.get("action")
    decision = forms.InterviewForm(request.POST if action == "decide" else None)
    waiver = forms.WaiverForm(request.POST if action == "waive" else None, auto_id="waive_%s")
    reopening = forms.ReopenForm(request.POST if action == "reopen" else None, auto_id="undo_%s")
    if action == "begin":
        try:
            interviews.begin(member, person)
        except Conflict as refusal:
            messages.error(request, refusal.message)
        return redirect(request.path)
    if decision.is_valid():
        with refusals_on(decision):
            interviews.decide(member, person, **decision.cleaned_data)
            news = _NEWS[decision.cleaned_data["result"]]
            messages.success(request, news.format(person.name, "round one"))
            return redirect("screening", member.project.slug)
    if waiver.is_valid():
        with refusals_on(waiver):
            services.waive(member, person, **waiver.cleaned_data)
            waived = waiver.cleaned_data["round"].label.capitalize()
            messages.success(request, f"{waived} is waived for {person.name}.")
            return redirect(request.path)
    if reopening.is_valid():
        with refusals_on(reopening):
            services.reopen(member, person, **reopening.cleaned_data)
            messages.success(request, f"The rejection of {person.name} is undone.")
            return redirect(request.path)
    file = board.file_of(member, queries.candidate_for(member, member_id))
    asked = file.interview.questions if file.interview else ()
    decision.initial = dict(file.interview or ())
    context = {
        "candidate": file,
        "asked": [(each, next((n for n in each.notes if n.own), None)) for each in asked],
        "undecided": file.rounds_left[:1] == ("interview",) and not file.rejected,
        "decision": decision,
        "waiver": waiver,
        "reopening": reopening,
    }
    return render(request, "screening/candidate.html", context)


@project_page(Needs.REVIEWER, "GET POST", when_archived=True)
def trial(request: HttpRequest, member: Member, trial_id: int) -> HttpResponse:
    row = queries.trial_for(member, trial_id)
    logs = queries.logs_of(row)
    if question := reveal_or_ask(request, member, logs, what="key"):
        return question
    form = forms.ReviewForm(request.POST or None, initial=model_to_dict(row))
    if form.is_valid():
        with refusals_on(form), transaction.atomic():
            return _save_review(request, member, row, form)
    row = queries.trial_for(member, trial_id)
    overtaken = form.is_bound and form.cleaned_data.get("revision") != row.revision
    if overtaken:
        form.catch_up(row.revision)
    review = comparison.for_reviewer(member, row)
    slug = member.project.slug
    links = [reverse("log", args=[slug, each.annotation.log_id]) for each in row.logs.all()]
    context = {
        "compared": review,
        "logs": list(zip(review.logs, links, strict=True)),
        "open": standing_of(row.member).open_trial == row and not member.project.archived,
        "form": form,
        "overtaken": overtaken,
    }
    return render(request, "screening/trial.html", context)


def _save_review(
    request: HttpRequest, member: Member, row: Trial, form: forms.ReviewForm
) -> HttpResponse:
    """The buttons that accept a mark are in the review's form, so that they lose none of it."""
    trials.review(member, row, **form.cleaned_data)
    if result := form.cleaned_data["result"]:
        messages.success(request, _NEWS[result].format(row.member.name, "round two"))
        return redirect("screening", member.project.slug)
    place = ""
    if mark := request.POST.get("accept") or request.POST.get("withdraw"):
        step, _, log = mark.partition(":")
        if not (step.isdecimal() and len(step) < 10):
            raise Invalid("step", "There is no such mark.")
        trials.accept(member, row, log, int(step), "accept" in request.POST)
        names = [each.annotation.log.name for each in row.logs.all()]
        place = f"#mark-{names.index(log) + 1}-{step}"
    messages.success(request, "Your review is saved. The candidate sees none of it yet.")
    return redirect(row.get_absolute_url() + place)
